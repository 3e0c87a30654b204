//! Tokens.

use crate::ast::{BinaryOperator, LogicalOperator};
use crate::{Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TokenKind {
    End,
    /// The lexer holds the error.
    Illegal,
    Number,
    BigInt,
    String,
    PrivateName,
    /// The opening backtick alone; the parser asks for the parts that follow.
    Backtick,

    LeftParen,
    RightParen,
    LeftBrace,
    RightBrace,
    LeftBracket,
    RightBracket,
    Dot,
    Ellipsis,
    Semicolon,
    Comma,
    Colon,
    Question,
    QuestionDot,
    Arrow,
    Increment,
    Decrement,
    Not,
    Tilde,

    Coalesce,
    Or,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Plus,
    Minus,
    Star,
    Slash,
    Percent,
    Exponent,

    Assign,
    CoalesceAssign,
    OrAssign,
    AndAssign,
    BitOrAssign,
    BitXorAssign,
    BitAndAssign,
    ShiftLeftAssign,
    ShiftRightAssign,
    ShiftRightUnsignedAssign,
    PlusAssign,
    MinusAssign,
    StarAssign,
    SlashAssign,
    PercentAssign,
    ExponentAssign,

    /// Any word but an unescaped keyword. Only words follow.
    Identifier,
    Break,
    Case,
    Catch,
    Class,
    Const,
    Continue,
    Debugger,
    Default,
    Delete,
    Do,
    Else,
    Enum,
    Export,
    Extends,
    False,
    Finally,
    For,
    Function,
    If,
    Import,
    In,
    InstanceOf,
    New,
    Null,
    Return,
    Super,
    Switch,
    This,
    Throw,
    True,
    Try,
    TypeOf,
    Var,
    Void,
    While,
    With,
}

/// What an infix token does.
#[derive(Clone, Copy)]
pub(crate) enum Infix {
    Binary(BinaryOperator),
    Logical(LogicalOperator),
}

impl TokenKind {
    pub const RELATIONAL_PRECEDENCE: u8 = 8;

    pub fn is_word(self) -> bool {
        self >= TokenKind::Identifier
    }

    pub fn is_assignment(self) -> bool {
        (TokenKind::Assign..=TokenKind::ExponentAssign).contains(&self)
    }

    /// How tightly the token binds as an infix operator; zero if it is none.
    #[inline]
    pub fn precedence(self) -> u8 {
        use TokenKind::*;
        match self {
            Coalesce => 1,
            Or => 2,
            And => 3,
            BitOr => 4,
            BitXor => 5,
            BitAnd => 6,
            Equal | NotEqual | StrictEqual | StrictNotEqual => 7,
            Less | Greater | LessEqual | GreaterEqual | In | InstanceOf => 8,
            ShiftLeft | ShiftRight | ShiftRightUnsigned => 9,
            Plus | Minus => 10,
            Star | Slash | Percent => 11,
            Exponent => 12,
            _ => 0,
        }
    }

    /// The operation of an infix operator or a compound assignment.
    pub fn infix(self) -> Option<Infix> {
        use {BinaryOperator as B, TokenKind::*};
        Some(Infix::Binary(match self {
            Coalesce | CoalesceAssign => return Some(Infix::Logical(LogicalOperator::Coalesce)),
            Or | OrAssign => return Some(Infix::Logical(LogicalOperator::Or)),
            And | AndAssign => return Some(Infix::Logical(LogicalOperator::And)),
            BitOr | BitOrAssign => B::BitOr,
            BitXor | BitXorAssign => B::BitXor,
            BitAnd | BitAndAssign => B::BitAnd,
            Equal => B::Equal,
            NotEqual => B::NotEqual,
            StrictEqual => B::StrictEqual,
            StrictNotEqual => B::StrictNotEqual,
            Less => B::Less,
            Greater => B::Greater,
            LessEqual => B::LessEqual,
            GreaterEqual => B::GreaterEqual,
            In => B::In,
            InstanceOf => B::InstanceOf,
            ShiftLeft | ShiftLeftAssign => B::ShiftLeft,
            ShiftRight | ShiftRightAssign => B::ShiftRight,
            ShiftRightUnsigned | ShiftRightUnsignedAssign => B::ShiftRightUnsigned,
            Plus | PlusAssign => B::Add,
            Minus | MinusAssign => B::Subtract,
            Star | StarAssign => B::Multiply,
            Slash | SlashAssign => B::Divide,
            Percent | PercentAssign => B::Remainder,
            Exponent | ExponentAssign => B::Exponent,
            _ => return None,
        }))
    }
}

/// A spelling that matters to the grammar. The lexer does not know whether code is strict, so it
/// notes these and the parser judges them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spelling {
    Plain,
    Escaped,
    OctalNumber,
    LeadingZero,
    OctalEscape,
    EightOrNineEscape,
}

impl Spelling {
    pub fn strict_mode_error(self) -> Option<&'static str> {
        Some(match self {
            Spelling::Plain | Spelling::Escaped => return None,
            Spelling::OctalNumber => "Octal literals are not allowed in strict mode.",
            Spelling::LeadingZero => "Decimals with leading zeros are not allowed in strict mode.",
            Spelling::OctalEscape => "Octal escape sequences are not allowed in strict mode.",
            Spelling::EightOrNineEscape => "\\8 and \\9 are not allowed in strict mode.",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub kind: TokenKind,
    pub after_newline: bool,
    pub spelling: Spelling,
    pub start: u32,
    pub end: u32,
    /// The text of a word or a private name.
    pub name: Name,
}

impl Token {
    pub fn span(&self) -> Span {
        Span::new(self.start, self.end)
    }

    /// Whether this is the contextual keyword `name`, which escapes would turn into an identifier.
    #[inline]
    pub fn is(&self, name: Name) -> bool {
        self.name == name && self.kind == TokenKind::Identifier && self.spelling == Spelling::Plain
    }
}
