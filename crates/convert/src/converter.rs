//! Applying the steps between two versions.

use crate::check::{Check, is_too_deep, qualify};
use crate::losses::{Loss, Losses};
use crate::step::{Step, StepContext, Subject};
use crate::walk::walk;
use crate::{attribute, block_entity, entity, entity_uuids, item, legacy};
use crate::{mob, projectile, sign, text, tree};
use chunkwright_blocks::{BlockState, DataVersion};
use chunkwright_nbt::{Compound, Value};
use std::sync::LazyLock;

/// Oldest first. Steps of one version keep the order that they have here.
static STEPS: LazyLock<Vec<&Step>> = LazyLock::new(|| {
    let subjects = [
        legacy::STEPS,
        text::STEPS,
        sign::STEPS,
        attribute::STEPS,
        block_entity::STEPS,
        entity::STEPS,
        entity_uuids::STEPS,
        mob::STEPS,
        projectile::STEPS,
        item::STEPS,
    ];
    let mut steps = Vec::from_iter(subjects.into_iter().flatten());
    steps.sort_by_key(|step| step.since);
    steps
});

/// Converts data of one version of the game for another. It is cheap to make.
///
/// The source may be of any age; for data without a DataVersion give 1.12.2, whose step also reads
/// the older forms. The target is 1.14 or later.
#[derive(Clone, Copy, Debug)]
pub struct Converter {
    from: DataVersion,
    to: DataVersion,
    steps: &'static [&'static Step],
    is_identity: bool,
}

impl Converter {
    /// A converter between two versions, in either order.
    pub fn new(from: DataVersion, to: DataVersion) -> Self {
        let reached = |version: DataVersion| STEPS.partition_point(|step| step.since <= version.0);
        let steps = &STEPS[reached(from.min(to))..reached(from.max(to))];
        let is_identity = steps.is_empty() && std::ptr::eq(from.release(), to.release());
        Self { from, to, steps, is_identity }
    }

    /// Whether no step lies between the versions, so that data is left unchanged.
    pub fn is_identity(&self) -> bool {
        self.is_identity
    }

    /// The block entity of a block, or `None` if the block has none in the target version.
    ///
    /// Its `id` comes from the block, so the data need not have one. For a mod's block that is a
    /// guess, which is counted in `losses`. The position is left alone.
    /// A 1.12 block should first [absorb](legacy::absorb) its part of the data.
    pub fn block_entity(
        &self,
        state: BlockState,
        mut data: Compound,
        losses: &mut Losses,
    ) -> Option<Compound> {
        let name = state.kind().name();
        if !state.kind().is_vanilla() {
            let has_content =
                data.iter().any(|(key, _)| !matches!(key.as_bytes(), b"x" | b"y" | b"z"));
            if has_content && tree::id(&data).is_empty() {
                data.insert("id", name);
                losses.add(Loss::GuessedId, name);
            }
            return Some(self.modded(data, losses));
        }
        let Some(id) = self.to.release().block_entity(state) else {
            let is_absorbed = legacy::is_absorbed(state) && self.from.0 < legacy::FLATTENING;
            if !is_absorbed && !name.ends_with("_bed") {
                losses.add(Loss::BlockEntity, name);
            }
            return None;
        };
        data.insert("id", id);
        self.convert(Subject::BlockEntity, data, losses)
    }

    /// An entity with its passengers, or `None` if the target version lacks its `id`.
    pub fn entity(&self, data: Compound, losses: &mut Losses) -> Option<Compound> {
        match tree::id(&data) {
            "" => {
                losses.add(Loss::Entity, "no id");
                None
            }
            id if tree::is_modded(id) => Some(self.modded(data, losses)),
            _ => self.convert(Subject::Entity, data, losses),
        }
    }

    /// An item stack with its contents, or `None` if the target version lacks the item.
    pub fn item(&self, data: Compound, losses: &mut Losses) -> Option<Compound> {
        self.convert(Subject::Item, data, losses)
    }

    fn modded(&self, data: Compound, losses: &mut Losses) -> Compound {
        if !self.steps.is_empty() {
            losses.add(Loss::Modded, tree::id(&data));
        }
        data
    }

    fn convert(&self, subject: Subject, data: Compound, losses: &mut Losses) -> Option<Compound> {
        if self.is_identity {
            return Some(data);
        }
        let mut root = Value::Compound(data);
        let mut context = StepContext { forward: self.from < self.to, losses };
        walk(subject, &mut root, &mut qualify);
        // The subjects that the last walk met, unless it may have added any.
        let mut present = None::<u8>;
        for index in 0..self.steps.len() {
            let step = self.steps[context.order(index, self.steps.len() - 1 - index).0];
            if present.is_some_and(|present| present & step.subject.bit() == 0) {
                continue;
            }
            let mut all_met = 0;
            walk(subject, &mut root, &mut |met, value| {
                all_met |= met.bit();
                if met == step.subject {
                    step.apply_step(value, &mut context);
                }
            });
            present = (all_met & step.subject.bit() == 0).then_some(all_met);
        }
        let check = Check { from: self.from, to: self.to, formats_differ: !self.steps.is_empty() };
        walk(subject, &mut root, &mut |met, value| check.visit(met, value, losses));
        if is_too_deep(&root) {
            losses.add(Loss::Tag, "data nested too deeply");
            return None;
        }
        let Value::Compound(data) = root else { return None };
        Some(data).filter(|data| !data.is_empty())
    }
}
