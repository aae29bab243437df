//! From the handshake to the start of play.

use super::connection::Connection;
use super::{COMPRESSION_THRESHOLD, Dropped, NetContext};
use crate::game::presence;
use crate::player_data::PlayerData;
use chunkwright_protocol::{
    Intent, Packets, Profile, Serverbound, Settings, State, Status, Version,
};
use tracing::{error, info};

/// A client that is ready to play.
#[derive(Debug)]
pub(crate) struct Arrival {
    pub(crate) profile: Profile,
    pub(crate) version: Version,
    pub(crate) settings: Option<Settings>,
    pub(crate) data: PlayerData,
}

/// A connection during login, where the two sides take turns.
pub(super) struct Login<'a> {
    pub(super) connection: &'a mut Connection,
    pub(super) packets: Packets,
    settings: Option<Settings>,
}

/// `None` for a client that only asked for the server list.
pub(super) async fn run(
    connection: &mut Connection,
    context: &NetContext,
) -> Result<Option<Arrival>, Dropped> {
    let Serverbound::Handshake { protocol, intent } = connection.incoming.next().await? else {
        return Err(Dropped::OutOfOrder);
    };
    let version = Version::of_protocol(protocol);
    let packets = Packets::new(version.unwrap_or(Version::NEWEST), None);
    let mut login = Login { connection, packets, settings: None };
    if intent == Intent::Status {
        return login.status(context).await.map(|()| None);
    }
    let result = match version {
        Some(_) => login.log_in(context).await,
        None => {
            Err(Dropped::Refused(format!("This server is for Minecraft {}.", Version::SUPPORTED)))
        }
    };
    if let Err(Dropped::Refused(reason)) = &result {
        info!("refused a login: {reason}");
        login.refuse(reason).await?;
    }
    result.map(Some)
}

impl Login<'_> {
    /// Sends the buffered packets, and returns the client's answer.
    pub(super) async fn exchange(&mut self) -> Result<Serverbound, Dropped> {
        self.connection.outgoing.send(self.packets.take()).await?;
        loop {
            match self.connection.incoming.next().await? {
                Serverbound::Settings(settings) => self.settings = Some(settings),
                answer => return Ok(answer),
            }
        }
    }

    async fn expect(&mut self, wanted: Serverbound) -> Result<(), Dropped> {
        if self.exchange().await? == wanted { Ok(()) } else { Err(Dropped::OutOfOrder) }
    }

    async fn status(&mut self, context: &NetContext) -> Result<(), Dropped> {
        let mut request = self.exchange().await?;
        if request == Serverbound::StatusRequest {
            let answer = context.mailbox.ask(|game| {
                (game.config.motd.clone(), game.players.len(), game.config.max_players)
            });
            let (motd, online, max_players) = answer.await.ok_or(Dropped::Closed)?;
            self.packets.status(Status { description: &motd, online, max_players });
            request = self.exchange().await?;
        }
        let Serverbound::Ping(payload) = request else { return Err(Dropped::OutOfOrder) };
        self.packets.pong(payload);
        self.connection.outgoing.send(self.packets.take()).await
    }

    async fn log_in(&mut self, context: &NetContext) -> Result<Arrival, Dropped> {
        let Serverbound::LoginStart(name) = self.exchange().await? else {
            return Err(Dropped::OutOfOrder);
        };
        let profile = context.identification.identify(name, self).await?;
        let applicant = profile.clone();
        let verdict = context.mailbox.ask(move |game| presence::admit(game, &applicant)).await;
        let verdict = verdict.ok_or(Dropped::Closed)?;
        verdict
            .inspect_err(|_| info!("{} may not join", profile.name))
            .map_err(Dropped::Refused)?;
        let (editor, uuid) = (context.editor.clone(), profile.uuid);
        let data =
            tokio::task::spawn_blocking(move || PlayerData::read(editor.world(), uuid)).await;
        let data = data.map_err(|_| Dropped::Closed)?.map_err(|cause| {
            error!("{cause}");
            Dropped::Refused("Your saved place cannot be read. The server's log says why.".into())
        })?;

        self.packets.start_compression(COMPRESSION_THRESHOLD);
        self.connection.incoming.decoder.start_compression();
        self.packets.finish_login(&profile);
        self.expect(Serverbound::LoginAcknowledged).await?;
        self.packets.start_configuration("Chunkwright");
        let Serverbound::KnownPacks(knows_pack) = self.exchange().await? else {
            return Err(Dropped::OutOfOrder);
        };
        let configured = self.packets.finish_configuration(knows_pack, &context.dimensions);
        configured.map_err(|cause| Dropped::Refused(cause.to_string()))?;
        self.expect(Serverbound::Configured).await?;
        Ok(Arrival { profile, version: self.packets.version(), settings: self.settings, data })
    }

    async fn refuse(&mut self, reason: &str) -> Result<(), Dropped> {
        match self.connection.incoming.decoder.state() {
            State::Configuration => self.packets.disconnect(State::Configuration, reason),
            _ => self.packets.refuse_login(reason),
        }
        self.connection.outgoing.send(self.packets.take()).await?;
        self.connection.incoming.linger().await;
        Ok(())
    }
}
