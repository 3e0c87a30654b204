//! Places as their author knows them: through source maps, and with the line of source.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use sourcemap::{DecodedMap, SourceMapRef};
use upshift_runtime::{Place, Span, Units, ends_line};
use url::Url;

/// The most code units to quote on each side of a place.
const MOST_UNITS: usize = 72;
/// A source map is read only from a plain file of at most this size.
const LARGEST_FILE: u64 = 256 << 20;

pub struct Original {
    /// From the working folder, if it is in that.
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The line before the place and after it.
    pub excerpt: Option<[String; 2]>,
    pub is_library: bool,
}

/// A script's map, and the address that its sources are relative to.
struct Map(DecodedMap, Url);

#[derive(Default)]
pub struct Sources {
    /// By the address of the text, which the places keep alive.
    maps: RefCell<HashMap<usize, Option<Map>>>,
}

pub fn text_of(span: &Span, range: Range<u32>) -> String {
    Units::from(&span.text)
        .slice(range.start as usize..range.end as usize)
        .to_string()
}

fn text_address(span: &Span) -> usize {
    match Units::from(&span.text) {
        Units::Latin1(bytes) => bytes.as_ptr().addr(),
        Units::Utf16(units) => units.as_ptr().addr(),
    }
}

/// A script is named by a path, by a `file:` URL or by neither.
pub fn url_of(name: &str) -> Option<Url> {
    match name.starts_with("file://") {
        true => Url::parse(name).ok(),
        false => Url::from_file_path(name).ok(),
    }
}

pub fn short_name(name: &str) -> String {
    let path = url_of(name).and_then(|url| url.to_file_path().ok());
    let path = path.unwrap_or_else(|| PathBuf::from(name));
    let folder = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(folder)
        .unwrap_or(&path)
        .display()
        .to_string()
}

fn read(url: &Url) -> Option<String> {
    let path = url.to_file_path().ok()?;
    let size = std::fs::metadata(&path)
        .ok()
        .filter(|about| about.is_file())?
        .len();
    let text = (size <= LARGEST_FILE).then(|| std::fs::read_to_string(path).ok())??;
    Some(text.trim_start_matches('\u{feff}').into())
}

fn load_map(name: &str, span: &Span) -> Option<Map> {
    let script =
        url_of(name).or_else(|| Url::from_file_path(std::path::absolute(name).ok()?).ok())?;
    let text = span.text.to_string();
    // The last comment counts: a bundle may hold those of its parts.
    let comment = &text[text.rfind("//# sourceMappingURL=")?..];
    let reference: SourceMapRef =
        sourcemap::locate_sourcemap_reference_slice(comment.as_bytes()).ok()??;
    let address = script.join(reference.get_url()).ok()?;
    if address.scheme() == "data" {
        let plain = reference.get_url().replacen(";charset=utf-8", "", 1);
        return Some(Map(sourcemap::decode_data_url(&plain).ok()?, script));
    }
    Some(Map(
        sourcemap::decode_slice(read(&address)?.as_bytes()).ok()?,
        address,
    ))
}

fn excerpt(text: Units, position: usize) -> [String; 2] {
    let on_the_line = |unit: &u16| !ends_line(*unit);
    let position = position.min(text.len());
    let before = text.slice(0..position).iter().rev().take(MOST_UNITS);
    let start = position - before.take_while(on_the_line).count();
    let after = text.slice(position..text.len()).iter().take(MOST_UNITS);
    let end = position + after.take_while(on_the_line).count();
    [start..position, position..end].map(|range| text.slice(range).to_string())
}

impl Original {
    fn new(name: &str, line: u32, column: u32, excerpt: Option<[String; 2]>) -> Self {
        let mut parts = Path::new(name).components();
        let is_library = parts.any(|part| part.as_os_str() == "node_modules");
        Self {
            file: short_name(name),
            line,
            column,
            excerpt,
            is_library,
        }
    }
}

impl std::fmt::Display for Original {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mark = if self.is_library {
            " (in node_modules)"
        } else {
            ""
        };
        write!(
            formatter,
            "{}:{}:{}{mark}",
            self.file, self.line, self.column
        )
    }
}

impl Sources {
    /// None in a builtin. A map that is missing or broken leaves the place as it ran.
    pub fn original(&self, place: &Place) -> Option<Original> {
        let (name, at) = place.source.as_ref()?;
        let span = place.span.as_ref();
        let quoted = span.map(|span| excerpt((&span.text).into(), span.position as usize));
        let as_run = Original::new(name, at.line, at.column, quoted);
        Some(
            match span.and_then(|span| self.mapped(name, span, at.line, at.column)) {
                Some(mapped) => Original {
                    is_library: mapped.is_library || as_run.is_library,
                    ..mapped
                },
                None => as_run,
            },
        )
    }

    fn mapped(&self, name: &str, span: &Span, line: u32, column: u32) -> Option<Original> {
        let mut maps = self.maps.borrow_mut();
        let map = maps
            .entry(text_address(span))
            .or_insert_with(|| load_map(name, span));
        let Map(map, base) = map.as_ref()?;
        let (line, column) = (line.checked_sub(1)?, column.checked_sub(1)?);
        let token = map.lookup_token(line, column)?;
        let is_on_the_line = token.get_dst_line() == line || matches!(map, DecodedMap::Index(_));
        let source = token.get_source().filter(|_| is_on_the_line)?;
        let address = base.join(source).ok()?;
        let text = token
            .get_source_view()
            .map(|view| view.source().into())
            .or_else(|| read(&address));
        let (line, column) = token.get_src();
        let quoted = text.and_then(|text: String| {
            let units: Vec<u16> = text.lines().nth(line as usize)?.encode_utf16().collect();
            Some(excerpt(Units::Utf16(&units), column as usize))
        });
        Some(Original::new(
            address.as_str(),
            line.saturating_add(1),
            column.saturating_add(1),
            quoted,
        ))
    }

    /// `file:line:column`.
    pub fn position(&self, place: &Place) -> String {
        self.original(place)
            .map_or_else(|| "a builtin".into(), |at| at.to_string())
    }
}
