//! Display entities, whose model is placed by their rotation and then by a transformation.
//!
//! A negative scale would turn a model inside out. So a mirrored display keeps the sign of its
//! scale, and shows the mirrored block state in the space that the mirror image takes.

use super::entity::{kind, rotation, set_rotation};
use super::{is_upright, turn_state};
use crate::entity::vector;
use chunkwright_blocks::DataVersion;
use chunkwright_geom::{Axis, Transform, Turn};
use chunkwright_nbt::{Compound, List, Value, compound};
use glam::{DMat3, DMat4, DQuat, DVec3};

/// Smaller numbers are rounding errors.
const TINY: f64 = 1e-6;

/// Whether an entity is a display that does not follow the viewer.
pub(crate) fn is_fixed(entity: &Compound) -> bool {
    matches!(&*kind(entity), "block_display" | "item_display" | "text_display")
        && entity.str("billboard").is_none_or(|billboard| billboard == "fixed")
}

pub(crate) fn is_block_display(entity: &Compound) -> bool {
    kind(entity) == "block_display"
}

/// Turns a [fixed](is_fixed) display. `displacement` is how far the caller has put its `Pos` from
/// where the transform takes it, which the translation makes up for.
pub(crate) fn turn(
    display: &mut Compound,
    version: DataVersion,
    (transform, turn): (Transform, Turn),
    displacement: [f64; 3],
) {
    let (old, is_block) = (rotation(display, version), is_block_display(display));
    // A block that is aligned with the world stays so, and turns by its state like a real one.
    let (new, model_turn) = if is_block && old == [0.0; 2] && is_upright(turn) {
        (old, turn)
    } else {
        let model_turn = if turn.is_mirror() { Turn::flip(Axis::X) } else { Turn::IDENTITY };
        (transform.view(old[0], old[1]).into(), model_turn)
    };
    let to_local = orientation(new).transpose();
    let change = TransformationChange {
        outer: to_local * matrix(transform) * orientation(old),
        model: matrix(model_turn.into()),
        centre: DVec3::splat(if is_block { 0.5 } else { 0.0 }),
        offset: to_local * -DVec3::from(displacement),
    };
    let transformation = match vector(display, "transformation") {
        Some(rows) => change.of_matrix(rows),
        None => change.of_parts(display.compound("transformation").unwrap_or(&Compound::new())),
    };
    display.insert("transformation", transformation);
    set_rotation(display, new);
    turn_state(display, "block_state", version, model_turn);
}

/// A change to a display's transformation. Before that, it undoes `model` about `centre`; after it,
/// it applies `outer` and `offset`. Either both matrices mirror or neither does.
struct TransformationChange {
    outer: DMat3,
    model: DMat3,
    centre: DVec3,
    offset: DVec3,
}

impl TransformationChange {
    fn of_matrix(&self, rows: [f64; 16]) -> Value {
        let before =
            DMat4::from_translation(self.pivot()) * DMat4::from_mat3(self.model.transpose());
        let after = DMat4::from_translation(self.offset) * DMat4::from_mat3(self.outer);
        let old = DMat4::from_cols_array(&rows).transpose();
        floats((after * old * before).transpose().to_cols_array()).into()
    }

    fn of_parts(&self, parts: &Compound) -> Value {
        let translation = vector(parts, "translation").map_or(DVec3::ZERO, DVec3::from);
        let scale = vector(parts, "scale").map_or(DVec3::ONE, DVec3::from);
        let [left, right] = ["left_rotation", "right_rotation"].map(|key| quaternion(parts, key));
        let pivot = left * (scale * (right * self.pivot()));
        let rest = DQuat::from_mat3(&(self.outer * self.model.transpose()));
        let parts = compound! {
            "translation" => floats((self.outer * (translation + pivot) + self.offset).into()),
            "left_rotation" => floats((rest * self.in_turned_model(left)).to_array()),
            "scale" => floats((self.model.abs() * scale).into()),
            "right_rotation" => floats(self.in_turned_model(right).to_array()),
        };
        parts.into()
    }

    /// The point of the old model that lies at 0,0,0 in the turned one.
    fn pivot(&self) -> DVec3 {
        self.centre - self.model.transpose() * self.centre
    }

    /// The same rotation, about the axis as the turned model has it.
    fn in_turned_model(&self, rotation: DQuat) -> DQuat {
        let axis = self.model * rotation.xyz() * self.model.determinant();
        DQuat::from_xyzw(axis.x, axis.y, axis.z, rotation.w)
    }
}

/// A rotation that is stored as a quaternion, or as an axis and an angle.
fn quaternion(parts: &Compound, key: &str) -> DQuat {
    let about_axis = || {
        let stored = parts.compound(key)?;
        let axis = DVec3::from(vector(stored, "axis")?).try_normalize()?;
        Some(DQuat::from_axis_angle(axis, stored.get("angle")?.as_float()?))
    };
    vector(parts, key).map(DQuat::from_array).or_else(about_axis).unwrap_or(DQuat::IDENTITY)
}

fn orientation([yaw, pitch]: [f64; 2]) -> DMat3 {
    DMat3::from_rotation_y(-yaw.to_radians()) * DMat3::from_rotation_x(pitch.to_radians())
}

fn matrix(transform: Transform) -> DMat3 {
    DMat3::from_cols_array_2d(&DVec3::AXES.map(|axis| transform.vector(axis.into())))
}

fn floats<const N: usize>(numbers: [f64; N]) -> List {
    List::from_iter(numbers.map(|it| if it.abs() < TINY { 0.0 } else { it as f32 }))
}
