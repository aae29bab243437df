//! Who gets in: only our own page and local programs, and only with the token.

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use std::fmt;
use std::sync::Arc;
use subtle::ConstantTimeEq;
use uuid::Uuid;

/// The port is not checked, since a tunnel changes it.
const LOCAL_HOSTS: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

const RESPONSE_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
         img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

/// The token, and the codes that can each be exchanged for it once.
pub(crate) struct Secrets {
    token: String,
    codes: Mutex<Vec<String>>,
}

impl Secrets {
    pub(crate) fn new() -> Self {
        Self { token: random_secret(), codes: Mutex::default() }
    }

    pub(crate) fn token(&self) -> &str {
        &self.token
    }

    pub(crate) fn new_code(&self) -> String {
        self.codes.lock().push_mut(random_secret()).clone()
    }

    /// Gives the token for a code that has not been used yet.
    pub(crate) fn redeem(&self, code: &str) -> Option<&str> {
        let mut codes = self.codes.lock();
        let index = codes.iter().position(|known| is_same(known, code))?;
        codes.remove(index);
        Some(&self.token)
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secrets").finish_non_exhaustive()
    }
}

/// 122 bits from the system's generator, in hexadecimal.
fn random_secret() -> String {
    Uuid::new_v4().simple().to_string()
}

fn is_same(known: &str, given: &str) -> bool {
    known.as_bytes().ct_eq(given.as_bytes()).into()
}

/// Refuses requests that another site's page has caused, and restricts what ours may load.
pub(crate) async fn require_local(request: Request, next: Next) -> Response {
    let mut response = match check_local(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
    };
    for (name, value) in RESPONSE_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

fn check_local(headers: &HeaderMap) -> Result<(), &'static str> {
    let is_local = |host: &&str| {
        let name = host.parse::<Authority>().map(|it| it.host().to_ascii_lowercase());
        !host.contains('@') && name.is_ok_and(|name| LOCAL_HOSTS.contains(&&*name))
    };
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).filter(is_local);
    let host = host.ok_or("The editor answers only at 127.0.0.1 and localhost.")?;
    match headers.get(header::ORIGIN) {
        Some(origin) if *origin != format!("http://{host}") => {
            Err("The editor answers only its own page.")
        }
        _ => Ok(()),
    }
}

/// Refuses requests without the token.
pub(crate) async fn require_token(
    State(secrets): State<Arc<Secrets>>,
    request: Request,
    next: Next,
) -> Response {
    let given = request.headers().get(header::AUTHORIZATION).and_then(|it| it.to_str().ok());
    let given = given.and_then(|it| it.split_once(' '));
    let is_right = |(scheme, token): (&str, &str)| {
        scheme.eq_ignore_ascii_case("bearer") && is_same(&secrets.token, token.trim())
    };
    if given.is_some_and(is_right) {
        return next.run(request).await;
    }
    let reason = "Send `Authorization: Bearer TOKEN`, with the token that follows the # in the \
                  address that `chunkwright open` has printed.";
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], reason).into_response()
}
