//! Throwaway PostgreSQL and MariaDB servers.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

use crate::skip;

/// Runs a server until it reads the name of a signal. Its input also ends when the tests are
/// killed, so that no server outlives them.
const WATCHDOG: &str = r#""$@" </dev/null & read signal; kill -s "${signal:-TERM}" $!; wait"#;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Postgres,
    MariaDb,
}

/// A database server on loopback, with one empty database, in a temporary folder. Dropping it ends it.
#[derive(Debug)]
pub struct Database {
    kind: Kind,
    program: PathBuf,
    folder: TempDir,
    port: u16,
    watchdog: Option<Child>,
}

impl Database {
    /// The password in [`Self::url`].
    pub const PASSWORD: &str = "open-sesame";

    /// Starts PostgreSQL. Without it, it [`skip`]s.
    pub fn postgres() -> Option<Self> {
        let (initdb, mut server) = (find("initdb")?, Self::new(Kind::Postgres, find("postgres")?));
        server.write("password", Self::PASSWORD);
        let options = "--pgdata=data --username=tester --pwfile=password --auth=scram-sha-256 \
                       --encoding=UTF8 --no-locale --no-sync";
        server.prepare(server.command(initdb).args(options.split(' ')));
        server.start();
        Some(server)
    }

    /// Starts MariaDB, with defaults that know neither 4-byte characters nor letter case nor
    /// transactions. Without it, it [`skip`]s.
    pub fn mariadb() -> Option<Self> {
        let install = find("mariadb-install-db")?;
        let mut server = Self::new(Kind::MariaDb, find("mariadbd")?);
        let setup = format!(
            "CREATE DATABASE IF NOT EXISTS parkour CHARACTER SET latin1;\n\
             GRANT ALL ON parkour.* TO tester@'127.0.0.1' IDENTIFIED BY '{}';\n",
            Self::PASSWORD
        );
        server.write("setup.sql", &setup);
        server
            .prepare(server.command(install).args(server.mariadb_options()).arg("--skip-test-db"));
        server.start();
        Some(server)
    }

    /// What `database.url` takes.
    pub fn url(&self) -> String {
        let (scheme, name) = match self.kind {
            Kind::Postgres => ("postgres", "postgres"),
            Kind::MariaDb => ("mariadb", "parkour"),
        };
        format!("{scheme}://tester:{}@127.0.0.1:{}/{name}", Self::PASSWORD, self.port)
    }

    /// Starts it again, on the same port, and waits until it takes connections.
    pub fn start(&mut self) {
        assert!(self.watchdog.is_none(), "the database is running");
        let mut command = self.command("sh");
        command.args(["-c", WATCHDOG, "sh"]).arg(&self.program).stdin(Stdio::piped());
        let ready = match self.kind {
            Kind::Postgres => {
                // What a killed process wrote is safe without syncs.
                let options = "-D data -F -h 127.0.0.1 --unix_socket_directories= -p";
                command.args(options.split(' ')).arg(self.port.to_string());
                "ready to accept connections"
            }
            Kind::MariaDb => {
                command
                    .args(self.mariadb_options())
                    .arg(self.path_option("--init-file", "setup.sql"));
                command.args(["--bind-address=127.0.0.1", "--socket=socket"]);
                command.args(["--default-storage-engine=MyISAM", &format!("--port={}", self.port)]);
                "ready for connections"
            }
        };
        self.watchdog = Some(command.spawn().expect("a shell can be started"));
        let deadline = Instant::now() + Duration::from_secs(120);
        while !self.log().contains(ready) {
            assert!(Instant::now() < deadline, "the database did not start:\n{}", self.log());
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Shuts it down in good order.
    pub fn stop(&mut self) {
        self.signal(if self.kind == Kind::Postgres { "INT" } else { "TERM" });
    }

    /// Ends it as a crash would, so that it must recover when it starts.
    pub fn kill(&mut self) {
        // SIGKILL would leave PostgreSQL's other processes running.
        self.signal(if self.kind == Kind::Postgres { "QUIT" } else { "KILL" });
    }

    fn new(kind: Kind, program: PathBuf) -> Self {
        let folder = TempDir::new().expect("a temporary folder can be made");
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, chown};
            // Neither server runs as root. `command` takes the folder's owner.
            const NOBODY: Option<u32> = Some(65534);
            if folder.path().metadata().is_ok_and(|folder| folder.uid() == 0) {
                chown(folder.path(), NOBODY, NOBODY).expect("root can give a folder away");
            }
        }
        Self { kind, program, folder, port: free_port(), watchdog: None }
    }

    fn mariadb_options(&self) -> Vec<OsString> {
        let options = "--no-defaults --skip-name-resolve --innodb-log-file-size=8M \
                       --innodb-flush-log-at-trx-commit=2";
        let paths = [self.path_option("--datadir", "data"), self.path_option("--tmpdir", "")];
        options.split(' ').map(OsString::from).chain(paths).collect()
    }

    fn path_option(&self, option: &str, name: &str) -> OsString {
        [option.into(), self.folder.path().join(name).into_os_string()].join("=".as_ref())
    }

    /// A command that runs in the folder, as its owner, and writes a new log.
    fn command(&self, program: impl AsRef<Path>) -> Command {
        let log = File::create(self.folder.path().join("log")).expect("the folder is writable");
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.folder).env("LC_ALL", "C");
        command.stdout(log.try_clone().expect("a file can be shared")).stderr(log);
        #[cfg(unix)]
        {
            use std::os::unix::{fs::MetadataExt, process::CommandExt};
            let owner = self.folder.path().metadata().expect("the folder is there");
            // In a group of its own, Ctrl+C does not end the watchdog before its work is done.
            command.uid(owner.uid()).gid(owner.gid()).process_group(0);
        }
        command
    }

    fn prepare(&self, command: &mut Command) {
        let status = command.status().expect("the program can be started");
        assert!(status.success(), "{command:?} failed:\n{}", self.log());
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).expect("the folder is writable");
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).expect("the log can be read")
    }

    fn signal(&mut self, name: &str) {
        if let Some(mut watchdog) = self.watchdog.take() {
            // Either fails only if the watchdog has gone already.
            let _ = watchdog.stdin.take().map(|mut input| writeln!(input, "{name}"));
            let _ = watchdog.wait();
        }
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Debian keeps the servers' programs off an ordinary user's path.
fn find(name: &str) -> Option<PathBuf> {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders: Vec<_> = versions.map(|version| version.path().join("bin")).collect();
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    folders.push("/usr/sbin".into());
    let found = folders.into_iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    if found.is_none() {
        skip(&format!("`{name}` is not installed"));
    }
    found
}

/// A port below those that the system hands out, so that it stays free while its server is down.
fn free_port() -> u16 {
    static TRIED: AtomicU32 = AtomicU32::new(0);
    let next =
        || 10_000 + (process::id() % 1000 * 15 + TRIED.fetch_add(1, Ordering::Relaxed)) % 15_000;
    let mut ports = std::iter::repeat_with(next).take(1000).map(|port| port as u16);
    ports.find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).expect("a port is free")
}
