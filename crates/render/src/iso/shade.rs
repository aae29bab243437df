//! The light that comes back along a ray: sun, shadows, sky, water and glass.

use super::volume::{RayStep, Volume};
use crate::look::{CUBE, Look, Material, THROUGH_WATER};
use glam::Vec3;
use std::ops::ControlFlow::{Break, Continue};

const SIGHT: Vec3 = Vec3::NEG_ONE;

/// The direction of the sun, which is to the viewer's left.
const SUN: Vec3 = Vec3::new(-0.42, 0.76, 0.5);
const SUNLIGHT: Vec3 = Vec3::new(1.15, 1.05, 0.85);

/// The light from the sky on a face that looks along x, y and z.
const SKYLIGHT: [Vec3; 3] =
    [Vec3::new(0.42, 0.46, 0.56), Vec3::new(0.44, 0.50, 0.62), Vec3::new(0.40, 0.42, 0.46)];

/// The share of the light that the surface of water hides, and that each block of it does.
const WATER_SURFACE: f32 = 0.4;
const WATER_DENSITY: f32 = 0.3;

/// The share of the sun that gets through a block of leaves.
const LEAF_TRANSMISSION: f32 = 0.3;

/// Where a ray meets a block.
#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub(super) point: Vec3,
    /// The axis that the face looks along. Only faces towards +x, +y and +z can be seen.
    pub(super) axis: usize,
}

/// What lies along one line of sight.
pub(super) struct Seen {
    pub(super) light: Vec3,
    /// The share of the background that is hidden.
    pub(super) coverage: f32,
    /// The first face on it of anything but a plant.
    pub(super) surface: Option<Hit>,
}

/// Follows the line of sight through `origin`.
pub(super) fn see(volume: &Volume, origin: Vec3) -> Seen {
    let (mut light, mut open, mut first) = (Vec3::ZERO, 1.0, None);
    // The light in the water that the ray is in, and where it leaves the last glass.
    let (mut underwater, mut glass_ends) = (None::<Vec3>, f32::MIN);
    volume.trace((origin, SIGHT), f32::MIN, |ray_step| {
        let RayStep { cell: [x, _, z], look, span: [enters, leaves] } = ray_step;
        let mut lay = |colour: Vec3, share: f32| {
            light += colour * open * share;
            open *= 1.0 - share;
        };
        let hit = hit(volume, &ray_step, (origin, SIGHT));
        if look.is_wet {
            let colour = underwater.unwrap_or_else(|| {
                let point = origin + SIGHT * enters;
                let axis = (point - Vec3::from(ray_step.cell.map(|it| it as f32))).max_position();
                first.get_or_insert(Hit { point, axis });
                let shine = SKYLIGHT[axis].z + SUN[axis].max(0.0) * sun_at(volume, point);
                let colour = volume.grid.colour(volume.water, x, z) * (0.1 + shine);
                lay(colour, WATER_SURFACE);
                colour
            });
            let length = hit.as_ref().map_or(leaves, |hit| origin.y - hit.point.y) - enters;
            let length = length.max(0.0) * volume.step as f32;
            lay(colour, 1.0 - 1.0 / (1.0 + WATER_DENSITY * length));
            underwater = Some(colour / (1.0 + 0.16 * length));
        }
        first = first.or(hit.filter(|_| look.material != Material::Small));
        match (hit, look.material) {
            (None, _) => {}
            (Some(hit), Material::Glass(share)) => {
                if enters > glass_ends + 0.01 {
                    lay(look.colour * (SKYLIGHT[hit.axis] + 0.5), share);
                }
                glass_ends = leaves;
            }
            (Some(hit), _) => {
                let filter = underwater.map_or(Vec3::ONE, |_| THROUGH_WATER);
                lay(surface(volume, &ray_step, &hit) * filter, 1.0);
            }
        }
        if open > 0.02 { Continue(()) } else { Break(()) }
    });
    // Water at the subject's edge goes on beyond it, so no background shows through.
    let is_clear = open > 0.02 && underwater.is_none();
    let (light, coverage) =
        if is_clear { (light, 1.0 - open) } else { (light / (1.0 - open), 1.0) };
    Seen { light, coverage, surface: first }
}

/// Where a ray first meets the shape in a cell. A cell that stands for many blocks is a cube.
#[inline]
fn hit(volume: &Volume, ray_step: &RayStep, (origin, direction): (Vec3, Vec3)) -> Option<Hit> {
    let boxes = match ray_step.look.material {
        Material::Nothing => return None,
        Material::Small => ray_step.look.boxes,
        _ if volume.step > 1 => CUBE,
        _ => ray_step.look.boxes,
    };
    let corner = Vec3::from(ray_step.cell.map(|it| it as f32)) - origin;
    let meet = |cuboid: &[u8; 6]| {
        let [a, b] = [0, 3].map(|i| {
            let [x, y, z] = [0, 1, 2].map(|axis| f32::from(cuboid[i + axis]) / 16.0);
            let [x, z] = volume.angle.turn([x, z], [1.0; 2]);
            (corner + Vec3::new(x, y, z)) / direction
        });
        let (near, t) = (a.min(b), a.min(b).max_element());
        let is_met = t.max(ray_step.span[0]) <= a.max(b).min_element();
        is_met.then(|| (t, near.max_position()))
    };
    let (t, axis) = boxes.iter().filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Hit { point: origin + direction * t, axis })
}

fn surface(volume: &Volume, &RayStep { cell, look, .. }: &RayStep, hit: &Hit) -> Vec3 {
    let [x, y, z] = cell;
    let inside = hit.point - Vec3::from(cell.map(|it| it as f32));
    let colour = match look.soil {
        Some(soil) if hit.axis != 1 && inside.y < 0.55 && volume.step == 1 => soil,
        _ => volume.grid.colour(look, x, z),
    };
    let grain = if look.material == Material::Leaves { 0.16 } else { 0.05 };
    let colour = colour * (1.0 + grain * volume.grid.grain(x, y, z));
    if look.glows {
        return colour * if hit.axis == 1 { 1.35 } else { 1.05 };
    }
    // A plant is lit as the ground is, or it would speckle it.
    let axis = if look.material == Material::Small { 1 } else { hit.axis };
    let sun = match SUN[axis] {
        ..0.0 => 0.0,
        facing => facing * sun_at(volume, hit.point + Vec3::AXES[axis] * 0.01),
    };
    let openness = openness(volume, cell, inside, hit.axis);
    colour * (SKYLIGHT[axis] * openness + SUNLIGHT * sun * (0.5 + 0.5 * openness))
}

/// The share of the sun that reaches a point.
fn sun_at(volume: &Volume, point: Vec3) -> f32 {
    let mut share = 1.0;
    volume.trace((point, SUN), 0.0, |ray_step| {
        if ray_step.look.casts_shadow() && hit(volume, &ray_step, (point, SUN)).is_some() {
            share *=
                if ray_step.look.material == Material::Leaves { LEAF_TRANSMISSION } else { 0.0 };
        }
        if share > 0.05 { Continue(()) } else { Break(()) }
    });
    share
}

/// Less than 1 where blocks stand beside a face: worked out for its corners, and blended between.
fn openness(volume: &Volume, mut cell: [i32; 3], inside: Vec3, axis: usize) -> f32 {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    cell[axis] += i32::from(inside[axis] > 0.9);
    let is_filled = |du: i32, dv: i32| {
        let mut beside = cell;
        (beside[u], beside[v]) = (cell[u] + du, cell[v] + dv);
        let look: &Look = volume.look(beside);
        look.casts_shadow() && look.boxes == CUBE
    };
    let corner = |du: i32, dv: i32| {
        let (a, b) = (is_filled(du, 0), is_filled(0, dv));
        let filled = u8::from(a) + u8::from(b) + u8::from(a && b || is_filled(du, dv));
        let weight = |step: i32, at: f32| if step < 0 { 1.0 - at } else { at };
        (1.0 - 0.2 * f32::from(filled)) * weight(du, inside[u]) * weight(dv, inside[v])
    };
    corner(-1, -1) + corner(-1, 1) + corner(1, -1) + corner(1, 1)
}
