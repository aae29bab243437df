//! Homes and warps.

use super::{Result, request};
use crate::places::{NamedPlaces, Places, SavedPlace};
use crate::request::{Destination, ServerRequest};
use chunkwright_builder::commands::go;
use chunkwright_builder::language::args::{defaulted, required};
use chunkwright_builder::language::kind;
use chunkwright_builder::{Command, CommandError, Context, ErrorKind, Name, Needs, Place, Reply};
use chunkwright_builder::{Row, Stored};
use chunkwright_geom::{BlockPos, COORDINATE_LIMIT};
use chunkwright_world::{Access, DimensionId};

/// A builder's homes, or everybody's warps.
#[derive(Clone, Copy)]
enum List {
    Homes,
    Warps,
}

/// The places as a dry run has left them.
struct DryRunPlaces(Places);

fn all_places(cx: &Context<'_>) -> Result<Places> {
    match cx.session.extensions.get() {
        Some(DryRunPlaces(places)) => Ok(places.clone()),
        None => Places::read(cx.editor.world()),
    }
}

pub(super) fn commands() -> [Command; 8] {
    use List::{Homes, Warps};
    let named = |name, permission| Command::named(name, permission).only(Needs::Nothing);
    let home = || defaulted("name", kind::name(), "home", "Which of your homes");
    let warp = || required("name", kind::name(), "The warp");
    [
        named("/sethome", "navigation.home")
            .never_atomic()
            .summary("Notes where you stand as a home of yours.")
            .example(&["/sethome"])
            .runs(home(), |cx, name| Homes.set(cx, name)),
        named("/home", "navigation.home")
            .summary("Takes you to a home of yours.")
            .example(&["/sethome", "/home"])
            .runs(home(), |cx, name| Homes.visit(cx, &name)),
        named("/homes", "navigation.home")
            .summary("Lists your homes.")
            .example(&["/sethome", "/homes"])
            .runs((), |cx, ()| Homes.show(cx)),
        named("/delhome", "navigation.home")
            .never_atomic()
            .summary("Forgets a home of yours.")
            .example(&["/sethome", "/delhome"])
            .runs(home(), |cx, name| Homes.remove(cx, &name)),
        named("/setwarp", "server.warps")
            .never_atomic()
            .summary("Notes where you stand as a place that everybody can go to.")
            .example(&["/setwarp market"])
            .runs(warp(), |cx, name| Warps.set(cx, name)),
        named("/warp", "")
            .summary("Takes you to a warp.")
            .example(&["/setwarp market", "/warp market"])
            .runs(warp(), |cx, name| Warps.visit(cx, &name)),
        named("/warps", "")
            .summary("Lists the warps.")
            .example(&["/setwarp market", "/warps"])
            .runs((), |cx, ()| Warps.show(cx)),
        named("/delwarp", "server.warps")
            .never_atomic()
            .summary("Forgets a warp.")
            .example(&["/setwarp market", "/delwarp market"])
            .runs(warp(), |cx, name| Warps.remove(cx, &name)),
    ]
}

impl List {
    fn noun(self) -> &'static str {
        ["home", "warp"][self as usize]
    }

    fn limit(self) -> usize {
        [32, 1000][self as usize]
    }

    fn within<'a>(self, places: &'a mut Places, cx: &Context<'_>) -> &'a mut NamedPlaces {
        match self {
            Self::Homes => places.homes.entry(cx.session.key().clone()).or_default(),
            Self::Warps => &mut places.warps,
        }
    }

    fn read(self, cx: &Context<'_>) -> Result<NamedPlaces> {
        Ok(std::mem::take(self.within(&mut all_places(cx)?, cx)))
    }

    fn change(
        self,
        cx: &mut Context<'_>,
        change: impl FnOnce(&mut NamedPlaces) -> Result<()>,
    ) -> Result<()> {
        if cx.editor.world().access() == Access::Write {
            return Places::change(cx.editor.world(), |places| change(self.within(places, cx)));
        }
        let mut places = all_places(cx)?;
        change(self.within(&mut places, cx))?;
        cx.session.extensions.insert(DryRunPlaces(places));
        Ok(())
    }

    fn unknown(self, places: &NamedPlaces, name: &Name) -> CommandError {
        let noun = self.noun();
        CommandError::new(format!("there is no {noun} `{name}`"))
            .suggest(name.as_str(), places.keys().map(Name::as_str))
            .help(format!("`/{noun}s` lists them, and `/set{noun}` makes one"))
    }

    fn set(self, cx: &mut Context<'_>, name: Name) -> Result<Reply> {
        let (here @ Place { dimension, position, yaw, pitch }, noun) =
            (&cx.session.place().clone(), self.noun());
        let [x, y, z] = position.to_array().map(f64::from);
        let feet = cx.session.body().filter(|body| body.block == *position).map(|body| body.feet);
        let place = SavedPlace {
            dimension: dimension.to_string(),
            position: feet.unwrap_or([x + 0.5, y, z + 0.5]),
            yaw: *yaw,
            pitch: *pitch,
        };
        self.change(cx, |places| {
            if places.len() >= self.limit() && !places.contains_key(&name) {
                let message = format!("there are {} {noun}s, which is the limit", self.limit());
                return Err(CommandError::new(message).of_kind(ErrorKind::Limit));
            }
            places.insert(name.clone(), place);
            Ok(())
        })?;
        let message =
            format!("{} the {noun} `{name}` to {position}.", cx.unless_dry_run("Set", "Would set"));
        Ok(here.describe_in(Reply::new(message)).with("name", name))
    }

    fn remove(self, cx: &mut Context<'_>, name: &Name) -> Result<Reply> {
        self.change(cx, |places| {
            places.remove(name).map(drop).ok_or_else(|| self.unknown(places, name))
        })?;
        let deleted = cx.unless_dry_run("Deleted", "Would delete");
        Ok(Reply::new(format!("{deleted} the {} `{name}`.", self.noun())).with("name", name))
    }

    fn visit(self, cx: &mut Context<'_>, name: &Name) -> Result<Reply> {
        let places = self.read(cx)?;
        let SavedPlace { dimension, position, yaw, pitch } =
            places.get(name).ok_or_else(|| self.unknown(&places, name))?;
        let dimension = dimension
            .parse::<DimensionId>()
            .ok()
            .filter(|id| cx.editor.world().dimension(id).is_ok());
        let dimension = dimension
            .ok_or_else(|| CommandError::new(format!("the dimension of `{name}` is gone")))?;
        let limit = f64::from(COORDINATE_LIMIT);
        let (feet, yaw, pitch) =
            (position.map(|it| it.clamp(-limit, limit)), yaw % 360.0, pitch.clamp(-90.0, 90.0));
        match cx.session.body() {
            Some(_) => request(ServerRequest::Teleport(
                None,
                Destination::Point(dimension, feet, [yaw, pitch]),
            )),
            None => {
                Ok(go(cx, Place { dimension, position: BlockPos::containing(feet), yaw, pitch }))
            }
        }
    }

    fn show(self, cx: &Context<'_>) -> Result<Reply> {
        let rows =
            self.read(cx)?.into_iter().map(|(name, SavedPlace { dimension, position, .. })| {
                let position = BlockPos::containing(position);
                Row::new(format!("{name}: {position} in {dimension}"))
                    .with("name", name)
                    .with("position", position)
                    .with("dimension", dimension)
            });
        Ok(Reply::listing_or(rows, &format!("There is no {}.", self.noun())))
    }
}
