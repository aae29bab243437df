//! The `[sessions]` table of the config.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use bytesize::ByteSize;
use serde::Deserialize;

use super::{Budget, Lock, Mode, Node, Permissions, Privileges};

/// The group of every player.
const DEFAULT: &str = "default";
/// The group of every operator.
const OPERATORS: &str = "operators";
const IMPLICIT: &str = "chunkwright.session.implicit";

/// The group of every player in a world with plots, unless the config has any group or player.
static PLOT_BUILDERS: LazyLock<Group> = LazyLock::new(|| {
    let nodes = "* -zone.* -others.* -server.* -parkour.admin -history.clear -schematic.delete";
    Group {
        permissions: nodes.split(' ').flat_map(str::parse).collect(),
        blocks_per_tick: Some(50_000),
        max_blocks: Some(1_000_000),
        history_size: Some(ByteSize::mib(500)),
        clips_size: Some(ByteSize::mib(100)),
        max_plots: None,
    }
});

/// The `[sessions]` table: who may do what on a server, and how much of it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Table")]
pub struct SessionsConfig(Table);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Table {
    lock: Lock,
    groups: BTreeMap<String, Group>,
    /// The keys are players' names or UUIDs.
    players: BTreeMap<String, Member>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Group {
    permissions: Vec<Node>,
    blocks_per_tick: Option<u64>,
    max_blocks: Option<u64>,
    history_size: Option<ByteSize>,
    clips_size: Option<ByteSize>,
    max_plots: Option<u64>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Member {
    groups: Vec<String>,
    permissions: Vec<Node>,
}

impl SessionsConfig {
    /// The privileges of a player who has not started an explicit session.
    pub fn privileges(
        &self,
        name: &str,
        uuid: &str,
        is_operator: bool,
        has_plots: bool,
    ) -> Privileges {
        let Table { lock, groups, players } = &self.0;
        let members = Vec::from_iter([name, uuid].into_iter().filter_map(|it| self.member(it)));
        let is_unconfigured = has_plots && groups.is_empty() && players.is_empty();
        let default = groups.get(DEFAULT).or(is_unconfigured.then_some(&*PLOT_BUILDERS));
        let names = is_operator.then_some(OPERATORS).into_iter();
        let names = names.chain(members.iter().flat_map(|it| &it.groups).map(String::as_str));
        let groups =
            Vec::from_iter(default.into_iter().chain(names.filter_map(|name| groups.get(name))));

        let shared = groups.iter().flat_map(|group| &group.permissions);
        let own = members.iter().flat_map(|member| &member.permissions);
        let given = Permissions::from_iter(shared.chain(own).cloned());
        let is_named = given.names(IMPLICIT);
        let permissions = if is_operator { Permissions::all() } else { given };
        let is_implicit = if *lock == Lock::None { permissions.allows(IMPLICIT) } else { is_named };

        // The budget that is meant for everybody is not meant for operators.
        let budgets = &groups[usize::from(is_operator && default.is_some())..];
        let setting =
            |key: fn(&Group) -> Option<u64>| budgets.iter().rev().find_map(|group| key(group));
        let limit = |key| setting(key).filter(|&limit| limit > 0);
        let budget = Budget {
            blocks_per_tick: limit(|it| it.blocks_per_tick),
            max_blocks: limit(|it| it.max_blocks),
            history_size: limit(|it| Some(it.history_size?.as_u64())),
            clips_size: limit(|it| Some(it.clips_size?.as_u64())),
            max_plots: setting(|it| it.max_plots)
                .or((!is_operator).then_some(1))
                .filter(|&it| it > 0),
        };
        let mode = if is_implicit { Mode::Implicit } else { Mode::Closed };
        Privileges { mode, permissions, budget, lock: *lock }
    }

    /// Whether it has an entry for a player of that name.
    pub fn lists(&self, name: &str) -> bool {
        self.member(name).is_some()
    }

    fn member(&self, key: &str) -> Option<&Member> {
        self.0.players.iter().find(|(it, _)| it.eq_ignore_ascii_case(key)).map(|(_, it)| it)
    }
}

impl TryFrom<Table> for SessionsConfig {
    type Error = String;

    fn try_from(table: Table) -> Result<Self, String> {
        for (player, member) in &table.players {
            if let Some(group) = member.groups.iter().find(|it| !table.groups.contains_key(*it)) {
                return Err(format!(
                    "{player} is put in the group `{group}`, but there is no \
                     [sessions.groups.{group}]"
                ));
            }
        }
        Ok(Self(table))
    }
}
