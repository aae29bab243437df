//! Keeping work that an undo or a redo cannot bring back.

use chunkwright_edit::{FileChange, Rescue};

use crate::clipboard::Pose;
use crate::context::Context;
use crate::error::{CommandError, Result};
use crate::{Name, counted};

/// New clips that hold overwritten work which cannot come back, and what to tell the builder.
#[derive(Default)]
pub(crate) struct RescuedClips {
    pub files: Vec<FileChange>,
    pub warnings: Vec<String>,
}

impl RescuedClips {
    pub(crate) fn of(cx: &mut Context<'_>, rescued: &[Rescue]) -> Result<Self> {
        if rescued.is_empty() {
            return Ok(Self::default());
        }
        const CAUSE: &str = "newer work stands where overwritten work";
        let refused = |mut error: CommandError| {
            error.message = format!(
                "{CAUSE} would come back, and that cannot be kept as a clip, so nothing was changed: {}",
                error.message
            );
            error
        };
        let names = cx.free_clip_names("overwritten", rescued.len()).map_err(refused)?;
        let clips = Vec::from_iter(names.iter().zip(rescued.iter().map(|(_, clip)| clip)));
        let warning = |(name, (dimension, clip)): (&Name, &Rescue)| {
            let blocks = counted(clip.blocks(), "block");
            format!(
                "{CAUSE} ({blocks}) would have come back; `//paste -o --clip {name}` puts it back in {dimension}"
            )
        };
        let files = cx.clip_files(&clips, &Pose::default()).map_err(refused)?;
        Ok(Self { files, warnings: names.iter().zip(rescued).map(warning).collect() })
    }
}
