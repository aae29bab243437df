//! What can happen between a game server and a database server.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use chunkwright_records::{Recorded, reset};
use chunkwright_testkit::{Database, TempDir};
use url::Url;

use crate::site::{Server, Site, assert_says, config, player, run as ran};

pub(crate) fn run(site: &mut Site) {
    site.each(&[a_commit_whose_answer_is_lost_counts_once, a_wrong_password_is_told_but_not_shown]);
}

fn a_commit_whose_answer_is_lost_counts_once(site: &mut Site) {
    let mut url = Url::parse(&site.url().unwrap()).unwrap();
    let lose = Arc::new(AtomicBool::new(false));
    url.set_port(Some(relay(url.port().unwrap(), lose.clone()))).unwrap();
    url.set_query(Some(if url.scheme() == "postgres" {
        "sslmode=disable"
    } else {
        "sslmode=disabled"
    }));
    let server = Server::open(&site.folder("a"), &config(Some(url.into())).unwrap());
    let ann = player(1, "Ann");
    server.record(ran(&ann, 1));
    lose.store(true, SeqCst);
    assert_eq!(server.record(ran(&ann, 5)), Recorded { personal_best: true, best: 5 });
    assert!(!lose.load(SeqCst), "no answer was lost");
    assert_eq!(server.scores(&ann), (5, 6, 2));
}

/// Passes connections on to `port`. If `lose` is set it clears that, and hangs up on the client
/// whose commit it is about to pass on.
fn relay(port: u16, lose: Arc<AtomicBool>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let own_port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let mut database = TcpStream::connect(("127.0.0.1", port)).unwrap();
            let (mut from, mut to) = (database.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut from, &mut to));
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = client.read(&mut buffer) {
                let is_commit = buffer[..length].windows(6).any(|word| word == b"COMMIT");
                if is_commit && lose.swap(false, SeqCst) {
                    client.shutdown(Shutdown::Both).unwrap();
                }
                database.write_all(&buffer[..length]).unwrap();
            }
            let _ = database.shutdown(Shutdown::Write);
        }
    });
    own_port
}

fn a_wrong_password_is_told_but_not_shown(site: &mut Site) {
    let url = site.url().unwrap().replace("@127", "-seed@127");
    let error = reset(&site.folder("a"), &config(Some(url)).unwrap(), "Ann").unwrap_err();
    assert_says(error, "password");
}

#[test]
fn a_silent_database_holds_up_neither_the_start_nor_the_file_nor_the_stop() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("mysql://ann:{}@{}/db", Database::PASSWORD, silent.local_addr().unwrap());
    let (folder, ann) = (TempDir::new().unwrap(), player(1, "Ann"));
    let server = Server::open(folder.path(), &config(Some(url)).unwrap());
    server.hand_in(ran(&ann, 1));
    assert_says(server.try_profile(&ann).unwrap_err(), "/db: no answer within 5 seconds");
    server.hand_in(ran(&ann, 2));
    server.wait_for(2);
    server.hand_in(ran(&ann, 4));
    drop(server);

    let server = Server::open(folder.path(), &config(None).unwrap());
    server.wait_for(0);
    assert_eq!(server.scores(&ann), (4, 7, 3));
}

/// Nothing is connected to here.
#[test]
fn a_url_is_checked_and_its_password_never_printed() {
    let parse = |url: &str| config(Some(url.replace("PW", Database::PASSWORD)));
    for url in [
        "postgres://ann:PW@127.0.0.1/db?sslmode=verify-full&sslrootcert=ca.pem",
        "postgresql://ann:PW%40@[::1]:5433/db",
        "mariadb://ann:PW@127.0.0.1/db?ssl-mode=required",
        "mysql://ann:PW@localhost/db",
    ] {
        assert_says(format!("{:?}", parse(url).unwrap()), "/db)");
    }
    for (url, cause) in [
        ("", "is no URL"),
        ("PW:@127.0.0.1/db", "must start with"),
        ("jdbc:mysql://ann:PW@127.0.0.1/db", "must start with"),
        ("sqlite:other.db", "leave it out"),
        ("postgres://ann:PW/x@127.0.0.1/db", "%2F"),
        ("postgres://ann:1/PW@127.0.0.1/db", "%2F"),
        ("postgres://ann:x@PW#@127.0.0.1/db", "%23"),
        ("postgres://ann:PW@127.0.0.1", "a database"),
        ("mysql://ann:PW@127.0.0.1/db?sslrootcert=ca.pem", "only the options"),
        ("postgres://ann@127.0.0.1/db?pasword=PW", "only the options"),
    ] {
        assert_says(parse(url).unwrap_err(), cause);
    }
}
