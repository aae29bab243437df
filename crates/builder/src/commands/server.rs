//! Opening, watching and closing a session on a server.

use crate::access::{Holder, Needs, Passwords, Roster};
use crate::error::{CommandError, ErrorKind};
use crate::language::args::{optional, required};
use crate::language::kind::{self, Hint, Kind};
use crate::language::{Command, Group};
use crate::{Lock, Mode, Reply, Request};

pub(super) fn group() -> Group {
    Group {
        title: "Sessions on a server",
        commands: vec![
            start(),
            close(),
            password(),
            global(),
            reset(),
            status(),
            cancel(),
            reload("/reload", &["/reload"]),
        ],
    }
}

fn start() -> Command {
    Command::named("//session start", "session.explicit")
        .only(Needs::Player)
        .summary("Opens a builder session.")
        .example(&["//session start"])
        .runs(optional("password", secret(), "Needed if sessions are locked"), |cx, guess| {
            let (world, session) = (cx.editor.world(), &*cx.session);
            if session.privileges.mode != Mode::Closed {
                return Err(CommandError::new("your session is open already"));
            }
            let (holder, remedy) = match session.privileges.lock {
                Lock::None => return Ok(Reply::from(Request::Open)),
                Lock::Own => {
                    (Holder::Player(session.key()), "choose one with `//session password`")
                }
                Lock::Global => (Holder::Everybody, "the console sets it with `//session global`"),
            };
            if !Passwords::is_set(world, holder)? {
                let error = CommandError::new("sessions are locked, and no password is set yet");
                return Err(error.of_kind(ErrorKind::Permission).help(remedy));
            }
            let guess = guess.ok_or_else(|| {
                CommandError::new("sessions are locked")
                    .of_kind(ErrorKind::Permission)
                    .help("use `//session start <password>`")
            })?;
            let is_right = || Passwords::matches(world, holder, &guess);
            session.login_throttle.check_guess(session.key(), cx.progress, is_right)?;
            Ok(Reply::from(Request::Open))
        })
}

fn close() -> Command {
    Command::named("//session close", "session.explicit")
        .only(Needs::Hand)
        .summary("Closes your session. Its selections and wands go; your history and clips stay.")
        .example(&["//session close"])
        .runs((), |cx, ()| match cx.session.privileges.mode {
            Mode::Implicit => Err(CommandError::new("an implicit session lasts until you leave")),
            _ => Ok(Reply::from(Request::Close)),
        })
}

fn password() -> Command {
    Command::named("//session password", "session.explicit")
        .only(Needs::Player)
        .summary("Sets your own password. To change it you need an open session.")
        .example(&["//session password correct horse"])
        .runs(required("password", secret(), "The rest of the line"), |cx, password| {
            let (world, holder) = (cx.editor.world(), Holder::Player(cx.session.key()));
            if cx.session.privileges.mode == Mode::Closed && Passwords::is_set(world, holder)? {
                return Err(CommandError::new("you have a password already")
                    .help("to change it, open your session first"));
            }
            Passwords::set(world, holder, &password)?;
            Ok(Reply::new("Your password is set.").with("player", cx.session.name()))
        })
}

fn global() -> Command {
    Command::named("//session global", "others.password")
        .only(Needs::Authority)
        .summary("Sets the password that all players share under the global lock.")
        .example(&["//session global battery staple"])
        .runs(required("password", secret(), "The rest of the line"), |cx, password| {
            Passwords::set(cx.editor.world(), Holder::Everybody, &password)?;
            Ok(Reply::new("The global password is set.").with("lock", "global"))
        })
}

fn reset() -> Command {
    Command::named("//session reset", "others.password")
        .only(Needs::Authority)
        .summary("Forgets a player's password, so that they can choose another.")
        .example(&["//session reset Ann"])
        .runs(required("player", kind::name(), "A name or UUID"), |cx, name| {
            let world = cx.editor.world();
            if !Passwords::forget(world, &Roster::key(world, &name)?)? {
                return Err(CommandError::new(format!("{name} has no password")));
            }
            Ok(Reply::new(format!("Forgot the password of {name}.")).with("player", name))
        })
}

fn status() -> Command {
    Command::named("//status", "")
        .only(Needs::Server)
        .urgent()
        .summary("Shows your session: its mode, place, permissions, budget and work.")
        .example(&["//status"])
        .runs((), |_, ()| Ok(Reply::from(Request::Status)))
}

fn cancel() -> Command {
    let about = "One of your minions, or with `chunkwright.others.cancel` anybody";
    Command::named("//cancel", "")
        .only(Needs::Server)
        .urgent()
        .summary("Stops your running command, which then changes nothing, and those behind it.")
        .example(&["//cancel"])
        .runs(optional("builder", kind::name(), about), |_, name| {
            Ok(Reply::from(Request::Cancel(name)))
        })
}

/// `/reload`, under this name.
pub(super) fn reload(name: &'static str, example: &'static [&'static str]) -> Command {
    Command::named(name, "server.reload")
        .only(Needs::Server)
        .urgent()
        .summary("Reads the permissions, budgets, lock and open dimensions from the config again.")
        .example(example)
        .runs((), |_, ()| Ok(Reply::from(Request::Reload)))
}

/// The rest of the line, so that no part of a password is ever quoted in an error.
fn secret() -> Kind<String> {
    Kind::words(Hint::Rest, |words| {
        Ok(Vec::from_iter(words.rest().iter().map(|word| word.text)).join(" "))
    })
}
