//! What an operator has: the console, the metrics port, other programs, and the repository's files.

use std::path::{Path, PathBuf};

use throng_client::{Api, Channel};
use throng_proto::v1::console_client::ConsoleClient;
use tokio::process::Command;

use super::cluster::ADMIN_TOKEN;
use super::process::Process;

/// A quest file whose season counts every life, and never ends by that.
pub const COUNTING_SEASON: &str =
    "seasons = [{ id = 'all', title = 'All', count = 'lives', goal = 1_000_000_000, days = 9, pays = 1 }]";

pub fn console(url: &str) -> ConsoleClient<Channel> {
    ConsoleClient::new(Api::new(url, Some(ADMIN_TOKEN)).unwrap().channel())
}

pub async fn scrape(process: &Process) -> String {
    reqwest::get(process.printed("metrics are at ").await).await.unwrap().text().await.unwrap()
}

/// The sum of the series that start with `series`.
pub async fn metric(process: &Process, series: &str) -> f64 {
    let page = scrape(process).await;
    let lines = page.lines().filter(|line| line.starts_with(series));
    lines.map(|line| line.rsplit_once(' ').unwrap().1.parse::<f64>().unwrap()).sum()
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn read(file: &str) -> String {
    std::fs::read_to_string(repository().join(file)).unwrap()
}

/// Runs a program in the repository. Returns what it printed, or if it failed, its complaint.
pub async fn run(program: &str, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(program).args(arguments).current_dir(repository()).output().await;
    let output = output.unwrap_or_else(|error| panic!("cannot run {program}: {error}; scripts/test installs it"));
    let [out, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(out) } else { Err(out + &errors) }
}

/// A self-signed certificate for `name`, and its key, as PEM.
pub fn certificate(name: &str) -> [String; 2] {
    let made = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
    [made.cert.pem(), made.signing_key.serialize_pem()]
}

/// Writes a file, and returns its path.
pub fn put(folder: &tempfile::TempDir, name: &str, text: &str) -> String {
    std::fs::write(folder.path().join(name), text).unwrap();
    folder.path().join(name).to_str().unwrap().into()
}
