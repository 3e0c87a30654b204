//! Just enough of a lexer to tell code from comments, strings and regular expressions.
//!
//! It never fails. A slash starts a regular expression unless the token before it can end an
//! expression, which is a guess after `)` and `}`; a wrong guess ends with the line.

use std::ops::Range;

use crate::hooks::Units;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A name, a keyword or a number.
    Word(Range<usize>),
    /// What is between the quotes.
    Quoted(Range<usize>),
    Mark(u8),
    /// A template or a regular expression.
    Literal,
}

const BEFORE_AN_EXPRESSION: [&str; 13] = [
    "await",
    "case",
    "delete",
    "do",
    "else",
    "in",
    "instanceof",
    "new",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];
const BEFORE_A_CONDITION: [&str; 3] = ["if", "while", "for"];

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Plain,
    /// The head of `if`, `while` or `for`, which a statement follows.
    Condition,
    Substitution,
}

pub struct Tokens<'a> {
    source: Units<'a>,
    at: usize,
    brackets: Vec<Bracket>,
    previous: Token,
    has_closed_condition: bool,
}

pub fn spells(source: Units, range: &Range<usize>, word: &str) -> bool {
    range.len() == word.len() && source.slice(range.clone()) == Units::Latin1(word.as_bytes())
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl<'a> Tokens<'a> {
    pub fn new(source: Units<'a>) -> Self {
        Self {
            source,
            at: 0,
            brackets: Vec::new(),
            previous: Token::Mark(b';'),
            has_closed_condition: false,
        }
    }

    /// Anything beyond ASCII counts as a letter.
    fn peek(&self) -> Option<u8> {
        self.source.get(self.at).map(|unit| unit.min(0xff) as u8)
    }

    fn take(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    fn take_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> bool {
        let is_taken = self.peek().is_some_and(is_wanted);
        if is_taken {
            self.at += 1;
        }
        is_taken
    }

    /// Goes past the first unescaped byte that `is_end` accepts, and gives that.
    fn skip_to(&mut self, mut is_end: impl FnMut(u8) -> bool) -> Option<u8> {
        loop {
            match self.take()? {
                b'\\' => _ = self.take(),
                byte if is_end(byte) => return Some(byte),
                _ => {}
            }
        }
    }

    fn template(&mut self) -> Token {
        while self.skip_to(|byte| matches!(byte, b'`' | b'$')) == Some(b'$') {
            if self.take_if(|byte| byte == b'{') {
                self.brackets.push(Bracket::Substitution);
                return Token::Mark(b'(');
            }
        }
        Token::Literal
    }

    fn regular_expression(&mut self) -> Token {
        let mut is_in_class = false;
        self.skip_to(|byte| {
            is_in_class = byte == b'[' || is_in_class && byte != b']';
            byte == b'\n' || byte == b'/' && !is_in_class
        });
        Token::Literal
    }

    fn follows(&self, words: &[&str]) -> bool {
        matches!(&self.previous, Token::Word(range)
            if words.iter().any(|word| spells(self.source, range, word)))
    }

    fn expects_expression(&self) -> bool {
        match self.previous {
            Token::Mark(b')') => self.has_closed_condition,
            Token::Mark(mark) => mark != b']',
            _ => self.follows(&BEFORE_AN_EXPRESSION),
        }
    }

    fn scan(&mut self) -> Option<Token> {
        loop {
            let start = self.at;
            let byte = self.take()?;
            match byte {
                ..=b' ' => continue,
                b'/' if self.take_if(|next| next == b'/') => {
                    while self.take_if(|next| next != b'\n') {}
                    continue;
                }
                b'/' if self.take_if(|next| next == b'*') => {
                    while !(self.take()? == b'*' && self.take_if(|next| next == b'/')) {}
                    continue;
                }
                b'/' if self.expects_expression() => return Some(self.regular_expression()),
                b'`' => return Some(self.template()),
                b'"' | b'\'' => {
                    self.skip_to(|next| next == byte || next == b'\n')?;
                    return Some(Token::Quoted(start + 1..self.at - 1));
                }
                b'(' if self.follows(&BEFORE_A_CONDITION) => self.brackets.push(Bracket::Condition),
                b'(' | b'{' => self.brackets.push(Bracket::Plain),
                b')' | b'}' => match self.brackets.pop() {
                    Some(Bracket::Substitution) => return Some(self.template()),
                    closed => self.has_closed_condition = closed == Some(Bracket::Condition),
                },
                _ if is_in_word(byte) => {
                    while self.take_if(is_in_word) {}
                    return Some(Token::Word(start..self.at));
                }
                _ => {}
            }
            return Some(Token::Mark(byte));
        }
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        self.previous = self.scan()?;
        Some(self.previous.clone())
    }
}
