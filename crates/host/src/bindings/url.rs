//! The URL standard, by the `url` crate. A URL is passed as its text, and comes back as its parts.

use upshift::{Context, Object, Result};
use url::{Url, quirks};

type Parts = [String; 11];

pub fn install(js: &mut Context, binding: &Object) -> Result<()> {
    binding.set_function(js, "parse", |text: String, base: Option<String>| {
        let base = base.as_deref().map(Url::parse).transpose().ok()?;
        let url = Url::options().base_url(base.as_ref()).parse(&text);
        url.ok().as_ref().map(parts)
    })?;
    binding.set_function(js, "update", update)?;
    binding.set_function(js, "domainToAscii", |domain: String| {
        quirks::domain_to_ascii(&domain)
    })?;
    binding.set_function(js, "domainToUnicode", |domain: String| {
        quirks::domain_to_unicode(&domain)
    })
}

fn parts(url: &Url) -> Parts {
    [
        quirks::href(url),
        &quirks::origin(url),
        quirks::protocol(url),
        quirks::username(url),
        quirks::password(url),
        quirks::host(url),
        quirks::hostname(url),
        quirks::port(url),
        quirks::pathname(url),
        quirks::search(url),
        quirks::hash(url),
    ]
    .map(String::from)
}

/// As the standard says, a value that does not suit the part is ignored.
fn update(href: String, part: String, value: String) -> Option<Parts> {
    let url = &mut Url::parse(&href).ok()?;
    match part.as_str() {
        "protocol" => _ = quirks::set_protocol(url, &value),
        "username" => _ = quirks::set_username(url, &value),
        "password" => _ = quirks::set_password(url, &value),
        "host" => _ = quirks::set_host(url, &value),
        "hostname" => _ = quirks::set_hostname(url, &value),
        "port" => _ = quirks::set_port(url, &value),
        "pathname" => quirks::set_pathname(url, &value),
        "search" => quirks::set_search(url, &value),
        "hash" => quirks::set_hash(url, &value),
        _ => return None,
    }
    Some(parts(url))
}
