//! Follows blockstate files to their models, parents and textures.

use super::error::{ALL_ELEMENTS, ALL_TEXTURES, Budget, Result, STATE_ELEMENTS};
use super::files::{Files, file_name};
use super::json::{BlockstateFile, ModelFile, Variant, Weighted};
use crate::Atlas;
use crate::condition::Condition;
use crate::element::{Element, Orientation};
use chunkwright_geom::Direction;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

/// The longest chain of parents, or of texture variables. It ends those that form a circle.
const MAX_CHAIN: usize = 32;

/// What a block's blockstate file says.
#[derive(Debug)]
pub(super) struct Blockstate {
    /// The first whose condition holds is drawn.
    pub(super) variants: Vec<Part>,
    /// If no variant is drawn, all whose conditions hold are.
    pub(super) multipart: Vec<Part>,
}

#[derive(Debug)]
pub(super) struct Part {
    pub(super) condition: Condition,
    pub(super) model: Arc<PackModel>,
    pub(super) orientation: Orientation,
}

/// A model with all that it inherits. One that cannot be used has no elements.
#[derive(Debug, Default)]
pub(super) struct PackModel {
    pub(super) elements: Vec<Element>,
    pub(super) has_ambient_occlusion: bool,
}

/// Reads each file once. The caches are by file name, and hold `None` for a gap.
pub(super) struct Loader<'a> {
    files: &'a mut Files,
    atlas: &'a mut Atlas,
    /// What blocks need and the packs lack, or hold in a form that the game itself does not read.
    pub(super) gaps: BTreeSet<String>,
    model_files: FxHashMap<String, Option<Rc<ModelFile>>>,
    models: FxHashMap<String, Arc<PackModel>>,
    sprites: FxHashMap<String, Option<u16>>,
    elements: Budget,
    textures: Budget,
}

impl<'a> Loader<'a> {
    pub(super) fn new(files: &'a mut Files, atlas: &'a mut Atlas) -> Self {
        let (gaps, model_files, models, sprites) = Default::default();
        let (elements, textures) = (Budget::new(ALL_ELEMENTS), Budget::new(ALL_TEXTURES));
        Self { files, atlas, gaps, model_files, models, sprites, elements, textures }
    }

    pub(super) fn blockstate(&mut self, block: &str) -> Result<Option<Blockstate>> {
        let name = &file_name("blockstates", block, "json");
        let Some(file) = self.parse::<BlockstateFile>(name)? else { return Ok(None) };
        let variants = file.variants.iter().map(|(key, it)| (Condition::parse(key), it));
        let variants = self.parts(variants)?;
        let multipart = self.parts(file.multipart.iter().map(|it| (it.condition(), &it.apply)))?;
        let size = |part: &Part| part.model.elements.len() as u64;
        let most = variants.iter().map(size).fold(multipart.iter().map(size).sum(), u64::max);
        STATE_ELEMENTS.check(most).map_err(|reason| self.files.error(name, reason))?;
        Ok(Some(Blockstate { variants, multipart }))
    }

    fn parts<'b>(
        &mut self,
        cases: impl Iterator<Item = (Condition, &'b Weighted)>,
    ) -> Result<Vec<Part>> {
        let part = |(condition, variant): (_, &Variant)| {
            let model = self.model(&variant.model)?;
            Ok(Part { condition, model, orientation: variant.orientation() })
        };
        cases.filter_map(|(condition, list)| Some((condition, list.first()?))).map(part).collect()
    }

    fn model(&mut self, id: &str) -> Result<Arc<PackModel>> {
        let name = file_name("models", id, "json");
        if let Some(model) = self.models.get(&name) {
            return Ok(model.clone());
        }
        let model = Arc::new(self.resolve(&name)?.unwrap_or_default());
        self.models.insert(name, model.clone());
        Ok(model)
    }

    fn resolve(&mut self, name: &str) -> Result<Option<PackModel>> {
        let Some(chain) = self.ancestry(name)? else { return Ok(None) };
        let given = chain.iter().find_map(|file| file.elements.as_deref()).unwrap_or_default();
        self.elements.spend(given.len() as u64).map_err(|it| self.files.error(name, it))?;
        let (mut elements, mut variables) = (Vec::new(), FxHashMap::default());
        for element in given {
            if !element.is_within_reach() {
                return Ok(self.gap(name, "has an element far outside its block"));
            }
            let mut faces = [None; 6];
            for side in Direction::ALL {
                let Some(face) = element.face(side) else { continue };
                // Model editors leave hidden faces with a variable that is not defined.
                let texture = variables
                    .entry(&face.texture)
                    .or_insert_with(|| texture(&chain, &face.texture));
                let Some((id, is_translucent)) = *texture else { continue };
                let Some(sprite) = self.sprite(id)? else { return Ok(None) };
                faces[side as usize] = Some(face.face(sprite, is_translucent));
            }
            elements.push(element.element(faces));
        }
        let has_ambient_occlusion = chain.iter().find_map(|file| file.has_ambient_occlusion);
        Ok(Some(PackModel {
            elements,
            has_ambient_occlusion: has_ambient_occlusion != Some(false),
        }))
    }

    /// A model's file, then its parent's, and so on.
    fn ancestry(&mut self, name: &str) -> Result<Option<Vec<Rc<ModelFile>>>> {
        let (mut chain, mut next) = (Vec::new(), Some(name.to_owned()));
        while let Some(current) = next {
            if chain.len() == MAX_CHAIN {
                return Ok(self.gap(name, &format!("is its own parent, or has over {MAX_CHAIN}")));
            }
            let Some(file) = self.model_file(current)? else { return Ok(None) };
            // The parents under `builtin/` are code in the game, and have no file.
            let parent =
                file.parent.as_ref().filter(|it| !it.is_empty() && !it.contains("builtin/"));
            next = parent.map(|id| file_name("models", id, "json"));
            chain.push(file);
        }
        Ok(Some(chain))
    }

    fn model_file(&mut self, name: String) -> Result<Option<Rc<ModelFile>>> {
        if let Some(file) = self.model_files.get(&name) {
            return Ok(file.clone());
        }
        let file = self.parse(&name)?.map(Rc::new);
        self.model_files.insert(name, file.clone());
        Ok(file)
    }

    fn sprite(&mut self, id: &str) -> Result<Option<u16>> {
        let name = file_name("textures", id, "png");
        if let Some(&sprite) = self.sprites.get(&name) {
            return Ok(sprite);
        }
        let sprite = match self.files.texture(id)? {
            Some(texture) => {
                self.textures.spend(1).map_err(|it| self.files.error(&name, it))?;
                Some(self.atlas.add(texture))
            }
            None => self.gap(&name, "is missing"),
        };
        self.sprites.insert(name, sprite);
        Ok(sprite)
    }

    /// Mod loaders have formats of their own, so JSON of another form is a gap and not damage.
    fn parse<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        Ok(match self.files.json(name)?.map(serde_json::from_value) {
            Some(Ok(file)) => Some(file),
            Some(Err(cause)) => self.gap(name, &format!("is not in the game's format: {cause}")),
            None => self.gap(name, "is missing"),
        })
    }

    fn gap<T>(&mut self, name: &str, reason: &str) -> Option<T> {
        self.gaps.insert(format!("`{}` {reason}", name.escape_debug()));
        None
    }
}

/// The texture that a variable stands for, and whether it must be blended.
fn texture<'a>(chain: &'a [Rc<ModelFile>], variable: &'a str) -> Option<(&'a str, bool)> {
    let (mut variable, mut is_translucent) = (variable.trim_start_matches('#'), false);
    for _ in 0..MAX_CHAIN {
        let value = chain.iter().find_map(|file| file.textures.get(variable))?;
        is_translucent |= value.get("force_translucent") == Some(&Value::Bool(true));
        let text = value.get("sprite").unwrap_or(value).as_str()?;
        match text.strip_prefix('#') {
            Some(next) => variable = next,
            None => return Some((text, is_translucent)),
        }
    }
    None
}
