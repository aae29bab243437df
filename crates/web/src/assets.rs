//! The page's files, which `build.rs` has made.

use crate::Result;
use chunkwright_builder::CommandError;

/// A file of the page.
pub(crate) struct Asset {
    pub path: &'static str,
    pub content_type: &'static str,
    pub bytes: &'static [u8],
}

#[cfg(has_page)]
macro_rules! asset {
    ($path:literal, $file:literal, $content_type:literal) => {
        Asset {
            path: $path,
            content_type: $content_type,
            bytes: include_bytes!(concat!(env!("OUT_DIR"), "/dist/", $file)),
        }
    };
}

#[cfg(has_page)]
pub(crate) static ASSETS: &[Asset] = &[
    asset!("/", "index.html", "text/html; charset=utf-8"),
    asset!("/editor.js", "editor.js", "text/javascript; charset=utf-8"),
    asset!("/editor.css", "editor.css", "text/css; charset=utf-8"),
    asset!("/font.woff2", "font.woff2", "font/woff2"),
    asset!("/icon.svg", "icon.svg", "image/svg+xml"),
    asset!("/licences.txt", "licences.txt", "text/plain; charset=utf-8"),
];

#[cfg(not(has_page))]
pub(crate) static ASSETS: &[Asset] = &[];

/// Fails if the program was built without the page.
pub(crate) fn check_built() -> Result<()> {
    if ASSETS.is_empty() {
        let message =
            "this build has no browser editor, because npm was missing or failed when it was built";
        let help =
            "install Node.js 20 or later from https://nodejs.org, and build Chunkwright again";
        return Err(CommandError::new(message).help(help));
    }
    Ok(())
}
