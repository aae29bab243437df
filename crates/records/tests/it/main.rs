//! One suite for all three databases, and what concerns only one of them.

// Two servers share SQLite's file through a link, and the database servers need a Unix shell.
#![cfg(unix)]
#![allow(clippy::unwrap_used, reason = "helpers fail as tests do")]

mod files;
mod migration;
mod model;
mod network;
mod site;
mod suite;

use chunkwright_testkit::Database;

use crate::site::Site;

#[test]
fn sqlite() {
    let mut site = Site::new(None);
    suite::run(&mut site);
    migration::run(&mut site);
}

#[test]
fn postgresql() {
    on_server(Database::postgres());
}

#[test]
fn mariadb() {
    on_server(Database::mariadb());
}

/// Making a server takes longer than most cases, so they share one.
fn on_server(database: Option<Database>) {
    if database.is_some() {
        let mut site = Site::new(database);
        suite::run(&mut site);
        migration::run(&mut site);
        network::run(&mut site);
    }
}
