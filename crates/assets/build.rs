//! Builds the web client on a copy in `OUT_DIR`, so that the source tree stays untouched.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Names a folder that holds a built client, to use instead.
const PREBUILT: &str = "THRONG_WEB_DIST";
const NOT_SOURCES: [&str; 6] = ["node_modules", "dist", "gen", "e2e", "measure", "test"];

fn main() {
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    match env::var_os(PREBUILT).map_or_else(build, |folder| prebuilt(folder.into())) {
        Ok(folder) => println!("cargo::rustc-env=WEB_CLIENT={}", folder.display()),
        Err(error) => println!("cargo::error={error}"),
    }
}

fn repository() -> PathBuf {
    // Asked at run time, since a target folder that two checkouts share keeps one build of this script.
    PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("../..")
}

fn prebuilt(folder: PathBuf) -> Result<PathBuf, Box<dyn Error>> {
    let folder = repository().join(folder);
    println!("cargo::rerun-if-changed={}", folder.display());
    if !folder.join("index.html").exists() {
        return Err(format!(
            "{PREBUILT} names {}, which has no index.html. Run `npm run build` in web/.",
            folder.display()
        )
        .into());
    }
    Ok(folder)
}

fn build() -> Result<PathBuf, Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (web, installed) = (out.join("web"), out.join("installed-lock.json"));
    for folder in ["web", "proto"] {
        mirror(&repository().join(folder), &out.join(folder))?;
    }
    let lock = fs::read(web.join("package-lock.json"))?;
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(&web, &["ci", "--omit=dev", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(&web, &["run", "build"])?;
    Ok(web.join("dist"))
}

/// Makes `to` a copy of the sources in `from`, keeping its installed packages, and has Cargo watch them.
fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for stale in fs::read_dir(to)? {
        match stale?.path() {
            path if path.ends_with("node_modules") => {}
            path if path.is_dir() => fs::remove_dir_all(path)?,
            path => fs::remove_file(path)?,
        }
    }
    // Cargo watches a folder with all that is in it, so one that holds build products is watched piece by piece.
    if !["package.json", "gen"].iter().any(|name| from.join(name).exists()) {
        println!("cargo::rerun-if-changed={}", from.display());
    }
    for entry in fs::read_dir(from)? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        if !path.is_dir() {
            println!("cargo::rerun-if-changed={}", path.display());
            fs::copy(&path, to.join(name))?;
        } else if !NOT_SOURCES.iter().any(|skipped| name == *skipped) {
            mirror(&path, &to.join(name))?;
        }
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let output = Command::new(program).args(arguments).current_dir(folder).output().map_err(|_| {
        format!("Node.js is missing: install version 26 or later from nodejs.org, or set {PREBUILT} to a built client.")
    })?;
    if output.status.success() {
        return Ok(());
    }
    for line in String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).lines() {
        println!("cargo::warning={line}");
    }
    Err(format!("`npm {}` failed, as shown above. The web client needs Node.js 26 or later.", arguments.join(" "))
        .into())
}
