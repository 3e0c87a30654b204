//! A test's header, which says how to run it.

use anyhow::{Context, Result};
use yaml_rust2::{Yaml, YamlLoader};

#[derive(Default)]
pub struct Header {
    pub flags: Vec<String>,
    pub features: Vec<String>,
    pub includes: Vec<String>,
    /// The phase in which it must throw, and the type of the error.
    pub negative: Option<(String, String)>,
}

impl Header {
    pub fn parse(source: &str) -> Result<Self> {
        let (_, rest) = source.split_once("/*---").context("it has no header")?;
        let (text, _) = rest
            .split_once("---*/")
            .context("its header does not end")?;
        let document = YamlLoader::load_from_str(text)?.pop().unwrap_or(Yaml::Null);
        let text = |node: &Yaml| node.as_str().map(String::from);
        let list = |key: &str| {
            document[key]
                .as_vec()
                .into_iter()
                .flatten()
                .filter_map(text)
                .collect()
        };
        Ok(Self {
            flags: list("flags"),
            features: list("features"),
            includes: list("includes"),
            negative: text(&document["negative"]["phase"]).zip(text(&document["negative"]["type"])),
        })
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|known| known == flag)
    }

    pub fn needs(&self, feature: &str) -> bool {
        self.features.iter().any(|known| known == feature)
    }

    /// For each run that it needs, whether that is in strict mode.
    pub fn modes(&self) -> &'static [bool] {
        match () {
            _ if self.has("onlyStrict") => &[true],
            _ if self.has("noStrict") || self.has("raw") || self.has("module") => &[false],
            _ => &[false, true],
        }
    }

    pub fn harness_files(&self) -> impl Iterator<Item = &str> {
        let standard = ["assert.js", "sta.js"]
            .into_iter()
            .filter(|_| !self.has("raw"));
        standard
            .chain(self.has("async").then_some("doneprintHandle.js"))
            .chain(self.includes.iter().map(String::as_str))
    }
}
