//! Finds the names that a CommonJS module exports without running it, since an ES module that
//! imports them is linked first. It knows the patterns that people and compilers write.

use std::collections::VecDeque;

use super::tokens::{Token, Tokens, spells};
use crate::hooks::Units;

struct Finder<'a> {
    source: Units<'a>,
    tokens: Tokens<'a>,
    ahead: VecDeque<Token>,
    /// How many tokens of `ahead` the pattern that is being tried has matched.
    matched: usize,
    names: Vec<String>,
    reexports: Vec<String>,
    /// Variables that were set to a `require`, and its specifier.
    required: Vec<(String, String)>,
}

/// The names, and the specifiers of the modules whose exports it passes on.
pub fn find(source: Units) -> (Vec<String>, Vec<String>) {
    let mut finder = Finder {
        source,
        tokens: Tokens::new(source),
        ahead: VecDeque::new(),
        matched: 0,
        names: Vec::new(),
        reexports: Vec::new(),
        required: Vec::new(),
    };
    let mut is_member = false;
    while let Some(token) = finder.ahead.pop_front().or_else(|| finder.tokens.next()) {
        if let Token::Word(range) = &token {
            finder.matched = 0;
            let is = |word| spells(source, range, word);
            if is("__exportStar") || is("__export") {
                finder.star_export();
            } else if is_member {
            } else if is("exports") {
                finder.member();
            } else if is("module") {
                finder.module();
            } else if is("Object") {
                finder.object_method();
            } else if is("var") || is("const") || is("let") {
                finder.declaration();
            }
        }
        is_member = token == Token::Mark(b'.');
    }
    (finder.names, finder.reexports)
}

impl Finder<'_> {
    fn peek(&mut self) -> Option<&Token> {
        if self.matched == self.ahead.len() {
            self.ahead.push_back(self.tokens.next()?);
        }
        self.ahead.get(self.matched)
    }

    /// Matches words and marks, which are separated by spaces, or else nothing.
    fn accept(&mut self, pattern: &str) -> Option<()> {
        let (source, start) = (self.source, self.matched);
        for part in pattern.split(' ') {
            let is_match = match self.peek() {
                Some(Token::Word(range)) => spells(source, range, part),
                Some(Token::Mark(mark)) => part.as_bytes() == [*mark],
                _ => false,
            };
            self.matched += 1;
            if !is_match {
                self.matched = start;
                return None;
            }
        }
        Some(())
    }

    fn text(&mut self, is_quoted: bool) -> Option<String> {
        let range = match self.peek()? {
            Token::Quoted(range) if is_quoted => range.clone(),
            Token::Word(range) if !is_quoted => range.clone(),
            _ => return None,
        };
        self.matched += 1;
        Some(self.source.slice(range).to_string())
    }

    fn require_call(&mut self) -> Option<String> {
        self.accept("require (")?;
        let specifier = self.text(true)?;
        self.accept(")").map(|()| specifier)
    }

    /// `.name =` or `["name"] =`, after `exports`.
    fn member(&mut self) -> Option<()> {
        let name = if self.accept(".").is_some() {
            self.text(false)?
        } else {
            self.accept("[")?;
            let name = self.text(true)?;
            self.accept("]").map(|()| name)?
        };
        self.accept("=").map(|()| self.names.push(name))
    }

    fn module(&mut self) -> Option<()> {
        self.accept(". exports")?;
        if self.accept("=").is_none() {
            return self.member();
        }
        if self.accept("=").is_none() {
            self.reexports.clear();
        }
        match self.accept("{") {
            Some(()) => self.literal(),
            None => self.require_call().map(|name| self.reexports.push(name)),
        }
    }

    /// The properties of an object literal, up to the first whose value is more than a word.
    fn literal(&mut self) -> Option<()> {
        loop {
            if self.accept(". . .").is_some() {
                match self.require_call() {
                    Some(specifier) => self.reexports.push(specifier),
                    None => _ = self.text(false)?,
                }
            } else {
                let name = self.text(false).or_else(|| self.text(true))?;
                if self.accept(":").is_some() {
                    let value = self.text(false)?;
                    if value.starts_with(|first: char| first.is_ascii_digit()) {
                        return None;
                    }
                }
                self.names.push(name);
            }
            self.accept(",")?;
        }
    }

    fn object_method(&mut self) -> Option<()> {
        if self.accept(". keys (").is_some() {
            return self.copying_loop();
        }
        self.accept(". defineProperty (")?;
        _ = self.accept("module .");
        self.accept("exports ,")?;
        let name = self.text(true)?;
        self.accept(", {")?;
        _ = self.accept("enumerable : true ,");
        // The importer reads each name, so a getter counts only if it plainly returns a variable.
        if self.accept("value :").is_none() {
            self.accept("get")?;
            if self.accept(": function").is_some() {
                self.text(false);
            }
            self.accept("( ) { return")?;
            self.text(false)?;
            if self.accept("(").is_some() {
                return None;
            }
        }
        self.names.push(name);
        Some(())
    }

    /// TypeScript's `export *`.
    fn star_export(&mut self) -> Option<()> {
        self.accept("(")?;
        self.require_call().map(|name| self.reexports.push(name))
    }

    fn declaration(&mut self) -> Option<()> {
        let variable = self.text(false)?;
        self.accept("=")?;
        _ = self.accept("_interopRequireWildcard (");
        let specifier = self.require_call()?;
        self.required.push((variable, specifier));
        Some(())
    }

    /// Babel's and Rollup's `export *`: a loop over a required module's keys.
    fn copying_loop(&mut self) -> Option<()> {
        let variable = self.text(false)?;
        self.accept(") . forEach ( function (")?;
        let key = self.text(false)?;
        self.accept(&format!(") {{ if ( {key}"))?;
        self.accept("= = =").or_else(|| self.accept("! = ="))?;
        self.text(true).filter(|text| text == "default")?;
        let (_, specifier) = self.required.iter().rfind(|(name, _)| *name == variable)?;
        self.reexports.push(specifier.clone());
        Some(())
    }
}
