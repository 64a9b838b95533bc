use std::time::Duration;

use cookie::SameSite;

/// The refresh token.
pub const SESSION: Cookie = Cookie { name: "throng_session", cross_site: false };
/// The same, in a page that another site frames or hosts.
pub const EMBEDDED_SESSION: Cookie = Cookie { name: "throng_embedded", cross_site: true };
/// Ties a login's callback to the browser that began it.
pub const BROWSER: Cookie = Cookie { name: "throng_login", cross_site: false };

#[derive(Clone, Copy)]
pub struct Cookie {
    name: &'static str,
    /// Browsers that block third-party cookies take this kind, and keep one for each embedding site.
    cross_site: bool,
}

impl Cookie {
    pub fn read(self, header: &str) -> Option<String> {
        let mut cookies = cookie::Cookie::split_parse(header).flatten();
        cookies.find(|cookie| cookie.name() == self.name).map(|cookie| cookie.value().into())
    }

    /// A `Set-Cookie` value that scripts cannot read. `Lax` still sends it when a provider redirects back.
    pub fn set(self, value: &str, lifetime: Duration, origin: &str) -> String {
        cookie::Cookie::build((self.name, value))
            .path("/")
            .http_only(true)
            .max_age(cookie::time::Duration::seconds(lifetime.as_secs() as i64))
            .same_site(if self.cross_site { SameSite::None } else { SameSite::Lax })
            .secure(self.cross_site || origin.starts_with("https:"))
            .partitioned(self.cross_site)
            .to_string()
    }
}
