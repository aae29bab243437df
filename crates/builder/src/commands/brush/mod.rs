//! Binding brushes, setting them, and `//stroke`.

mod building;
mod painting;
mod sculpting;
mod settings;
mod stroke;

use std::sync::Arc;

use chunkwright_brush::{Form, RADIUS_LIMIT};
use serde_json::{Value, json};

use super::tools::{bind, in_hand, none};
use crate::Reply;
use crate::context::Context;
use crate::error::Result;
use crate::language::args::{Args, defaulted, required};
use crate::language::{Group, kind};
use crate::tool::{Brush, BrushEffect, Tool, ToolKind};

/// The name of a brush's command, from its second word.
macro_rules! brush {
    ($word:literal) => {
        concat!("/brush|/br|//brush|//br ", $word)
    };
}
use brush;

pub(super) fn group() -> Group {
    let unbind = none(brush!("none|unbind"), &["/brush sphere stone", "/brush none"]);
    let parts = [
        vec![stroke::command()],
        building::commands(),
        sculpting::commands(),
        painting::commands(),
        settings::commands(),
        vec![unbind],
    ];
    Group { title: "Brushes", commands: parts.into_iter().flatten().collect() }
}

fn radius(default: &'static str) -> Args<f64> {
    defaulted("radius", kind::number(0.0..=f64::from(RADIUS_LIMIT)), default, "In blocks")
}

fn form() -> Args<Form> {
    let kind = kind::keyword(&[
        ("sphere", Form::Sphere),
        ("cyl", Form::Cylinder),
        ("cylinder", Form::Cylinder),
        ("cuboid", Form::Cuboid),
    ]);
    required(
        "shape",
        kind.completed_with(&["sphere", "cyl", "cuboid"]),
        "`sphere`, `cyl` or `cuboid`",
    )
}

/// Puts a brush in the builder's hand. It keeps the settings of the one that it replaces.
fn bind_brush(cx: &mut Context<'_>, radius: f64, effect: impl Into<BrushEffect>) -> Result<Reply> {
    let settings = brush_in_hand(cx)?.map(|(_, old)| old.settings.clone()).unwrap_or_default();
    let brush = Brush { effect: effect.into(), radius, settings };
    let value = describe(&cx.command.name, &brush);
    Ok(Reply { value: Some(value), ..bind(cx, ToolKind::Brush(brush.into()))? })
}

fn brush_in_hand(cx: &Context<'_>) -> Result<Option<(Arc<Tool>, Arc<Brush>)>> {
    Ok(cx.tool_in_hand()?.and_then(|tool| match &tool.kind {
        ToolKind::Brush(brush) => Some((tool.clone(), brush.clone())),
        _ => None,
    }))
}

/// What a front needs to draw a brush under the pointer. `command` is the one that bound it.
fn describe(command: &str, brush: &Brush) -> Value {
    let radius = brush.effect.radius_limit().map(|_| brush.radius);
    json!({"kind": command.rsplit(' ').next(), "shape": brush.effect.outline(), "radius": radius})
}
