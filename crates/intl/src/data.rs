//! Where the locales' data is: in ICU4X, or else in `data/cldr.txt`, whose format
//! `data/extract.mjs` describes.

use std::collections::HashMap;
use std::sync::LazyLock;

use icu_provider::prelude::*;

/// By table, and then by locale.
type Rows = HashMap<&'static str, HashMap<&'static str, &'static str>>;

static ROWS: LazyLock<Rows> = LazyLock::new(|| {
    let mut rows = Rows::new();
    for line in include_str!("../data/cldr.txt").lines() {
        let (name, cells) = line.split_once('\t').expect("a row has entries");
        let (table, locale) = name.split_once('/').expect("a row is of a locale");
        rows.entry(table).or_default().insert(locale, cells);
    }
    rows
});

/// A locale that there is data for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Available(&'static str);

impl Available {
    /// It has the tables that are the same for all.
    pub const ROOT: Self = Self("und");
    pub const AMERICAN_ENGLISH: Self = Self("en-US");

    /// The locale with this name, or else with the most of its first subtags.
    pub fn by_prefix(mut name: &str) -> Option<Self> {
        loop {
            if let Some((known, _)) = ROWS["locale"].get_key_value(name) {
                return Some(Self(known));
            }
            name = name.rsplit_once('-')?.0;
        }
    }

    pub fn name(self) -> &'static str {
        self.0
    }

    pub fn language(self) -> &'static str {
        self.0.split('-').next().unwrap_or(self.0)
    }

    fn parent(self) -> Option<Self> {
        let (_, parent) = ROWS["locale"].get(self.0)?.split_once('\t')?;
        Some(Self(parent))
    }

    /// The entries of each table in turn, and in each this locale's before its ancestors'. The
    /// first entry with a key is the one that holds.
    pub fn entries(self, tables: &[&str]) -> impl Iterator<Item = (&'static str, &'static str)> {
        let rows = tables.iter().filter_map(|table| ROWS.get(*table));
        rows.flat_map(move |rows| {
            std::iter::successors(Some(self), |locale| locale.parent())
                .filter_map(|locale| rows.get(locale.0))
                .flat_map(|cells| {
                    let mut cells = cells.split('\t');
                    std::iter::from_fn(move || cells.next().zip(cells.next()))
                })
        })
    }

    pub fn find(self, tables: &[&str], key: &str) -> Option<&'static str> {
        let (_, value) = self.entries(tables).find(|(known, _)| *known == key)?;
        Some(value)
    }

    /// An entry that the root has.
    pub fn get(self, tables: &[&str], key: &str) -> &'static str {
        self.find(tables, key).unwrap_or_default()
    }

    pub fn to_icu(self) -> icu_locale::Locale {
        self.0.parse().expect("CLDR's locales are well formed")
    }

    pub fn to_data_locale(self) -> DataLocale {
        self.to_icu().into()
    }
}

/// A list that is the same in all locales.
pub fn list(table: &str, key: &str) -> impl Iterator<Item = &'static str> + use<> {
    Available::ROOT.get(&[table], key).split_ascii_whitespace()
}

/// ICU4X's data for a locale, or for its nearest ancestor that has some.
pub fn load_response<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &DataLocale,
    attributes: &str,
) -> Option<DataResponse<M>> {
    let attributes = DataMarkerAttributes::try_from_str(attributes).ok()?;
    let mut request = DataRequest {
        id: DataIdentifierBorrowed::for_marker_attributes_and_locale(attributes, locale),
        ..Default::default()
    };
    request.metadata.silent = true;
    provider.load(request).ok()
}

pub fn load<M: DataMarker>(
    provider: &impl DataProvider<M>,
    locale: &DataLocale,
    attributes: &str,
) -> Option<DataPayload<M>> {
    Some(load_response(provider, locale, attributes)?.payload)
}
