//! The syntax tree. Nodes live in an arena and are never dropped, so depth costs no recursion.
//!
//! Patterns are not separate nodes: an array or object literal in a target position is a pattern,
//! and an assignment inside it is a target with a default.

use std::cell::Cell;

use crate::scope::{ReferenceId, ScopeId, VariableId};
use crate::summary::SummaryId;
use crate::{Name, Span};

pub type Expr<'a> = &'a Expression<'a>;

#[derive(Debug)]
pub struct Expression<'a> {
    pub kind: ExpressionKind<'a>,
    pub span: Span,
    /// Where an error in this very operation is reported: the operator, or the property's name.
    pub position: u32,
    pub parenthesized: Cell<bool>,
}

#[derive(Clone, Copy, Debug)]
pub enum ExpressionKind<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    /// The digits, with their radix prefix if they have one.
    BigInt(Name),
    String(Name),
    RegExp {
        pattern: Name,
        flags: Name,
    },
    Template(&'a Template<'a>),
    TaggedTemplate {
        tag: Expr<'a>,
        template: &'a Template<'a>,
    },
    Identifier(ReferenceId),
    This(ReferenceId),
    NewTarget(ReferenceId),
    ImportMeta,
    ImportCall {
        specifier: Expr<'a>,
        options: Option<Expr<'a>>,
    },
    Array {
        elements: &'a [Expr<'a>],
        trailing_comma: bool,
    },
    Object {
        properties: &'a [Property<'a>],
        trailing_comma: bool,
    },
    /// An elision in an array literal.
    Hole,
    /// In an array literal or an argument list.
    Spread(Expr<'a>),
    Function(&'a Function<'a>),
    Class(&'a Class<'a>),
    Unary {
        operator: UnaryOperator,
        operand: Expr<'a>,
    },
    Update {
        increment: bool,
        prefix: bool,
        target: Expr<'a>,
    },
    Binary {
        operator: BinaryOperator,
        left: Expr<'a>,
        right: Expr<'a>,
    },
    Logical {
        operator: LogicalOperator,
        left: Expr<'a>,
        right: Expr<'a>,
    },
    PrivateIn {
        name: ReferenceId,
        object: Expr<'a>,
    },
    Conditional {
        test: Expr<'a>,
        consequent: Expr<'a>,
        alternate: Expr<'a>,
    },
    Assign {
        target: Expr<'a>,
        value: Expr<'a>,
    },
    CompoundAssign {
        operator: BinaryOperator,
        target: Expr<'a>,
        value: Expr<'a>,
    },
    LogicalAssign {
        operator: LogicalOperator,
        target: Expr<'a>,
        value: Expr<'a>,
    },
    Sequence(&'a [Expr<'a>]),
    Member {
        object: Expr<'a>,
        key: MemberKey<'a>,
        optional: bool,
    },
    SuperMember {
        this: ReferenceId,
        home: ReferenceId,
        key: MemberKey<'a>,
    },
    Call {
        callee: Expr<'a>,
        arguments: &'a [Expr<'a>],
        form: CallForm,
    },
    SuperCall(&'a SuperCall<'a>),
    New {
        callee: Expr<'a>,
        arguments: &'a [Expr<'a>],
    },
    /// Bounds the short-circuit of the `?.` links inside it.
    OptionalChain(Expr<'a>),
    Yield(Option<Expr<'a>>),
    YieldAll(Expr<'a>),
    Await(Expr<'a>),
    /// `%Name(arguments)`.
    NativeCall {
        name: Name,
        arguments: &'a [Expr<'a>],
    },
}

impl Expression<'_> {
    /// Whether this is a literal that would be a pattern in a target position.
    pub fn is_pattern(&self) -> bool {
        matches!(
            self.kind,
            ExpressionKind::Array { .. } | ExpressionKind::Object { .. }
        ) && !self.parenthesized.get()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallForm {
    Plain,
    Optional,
    /// `eval(...)`, which is direct if the callee turns out to be the original.
    MaybeDirectEval,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOperator {
    Plus,
    Negate,
    Not,
    BitNot,
    TypeOf,
    Void,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponent,
    BitOr,
    BitXor,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    In,
    InstanceOf,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOperator {
    And,
    Or,
    Coalesce,
}

#[derive(Clone, Copy, Debug)]
pub enum MemberKey<'a> {
    Named(Name),
    Computed(Expr<'a>),
    Private(ReferenceId),
}

#[derive(Debug)]
pub struct SuperCall<'a> {
    pub arguments: &'a [Expr<'a>],
    pub this: ReferenceId,
    pub new_target: ReferenceId,
    pub active_function: ReferenceId,
    /// The class's instance initialiser; absent if it has none.
    pub fields: ReferenceId,
}

#[derive(Debug)]
pub struct Template<'a> {
    /// One more than there are substitutions.
    pub texts: &'a [TemplateText],
    pub substitutions: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateText {
    /// Missing where a tagged template has a bad escape.
    pub cooked: Option<Name>,
    pub raw: Name,
}

#[derive(Clone, Copy, Debug)]
pub enum PropertyKey<'a> {
    /// An identifier or a string, which may spell an array index.
    Named(Name),
    /// A number or BigInt literal.
    Numeric(Expr<'a>),
    Computed(Expr<'a>),
    Private(VariableId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MethodKind {
    Method,
    Getter,
    Setter,
}

#[derive(Clone, Copy, Debug)]
pub enum Property<'a> {
    Value {
        key: PropertyKey<'a>,
        value: Expr<'a>,
    },
    /// `home_scope` surrounds the function, and binds the object if the function uses `super`.
    Method {
        key: PropertyKey<'a>,
        kind: MethodKind,
        function: &'a Function<'a>,
        home_scope: ScopeId,
    },
    /// `__proto__: value`.
    Prototype(Expr<'a>),
    Spread(Expr<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    Normal,
    Arrow,
    Method {
        kind: MethodKind,
        is_static: bool,
    },
    Constructor {
        is_derived: bool,
    },
    /// A field's initialiser or a static block.
    Initializer {
        is_static: bool,
    },
}

/// What is known of a function without its body.
#[derive(Clone, Copy, Debug)]
pub struct FunctionHeader {
    pub kind: FunctionKind,
    pub is_async: bool,
    pub is_generator: bool,
    pub is_strict: bool,
    /// Whether the function's own name is in scope inside it, as for a named expression.
    pub binds_own_name: bool,
    /// The text that `toString` gives.
    pub span: Span,
    /// The opening parenthesis; for an arrow function, its first token.
    pub parameters_start: u32,
    /// The earliest point of the enclosing code at which a closure of it can exist.
    pub created_at: u32,
    /// The value of its `length` property.
    pub length: u32,
    /// Its parameters, not counting a rest parameter.
    pub parameter_count: u32,
    /// How many assignments to `this.name` it has: a guess at the size of what it constructs.
    pub this_assignments: u32,
}

#[derive(Debug)]
pub struct Function<'a> {
    pub header: FunctionHeader,
    pub name: Option<Name>,
    pub code: FunctionCode<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum FunctionCode<'a> {
    Parsed(&'a FunctionBody<'a>),
    Lazy(SummaryId),
}

/// A target with the value, or default value, that it is given.
#[derive(Clone, Copy, Debug)]
pub struct Binding<'a> {
    pub target: Expr<'a>,
    pub initializer: Option<Expr<'a>>,
}

#[derive(Debug)]
pub struct FunctionBody<'a> {
    pub scope: ScopeId,
    pub parameters: &'a [Binding<'a>],
    pub rest: Option<Expr<'a>>,
    pub has_simple_parameters: bool,
    /// The body's own scope, when expressions among the parameters could tell the difference.
    pub body_scope: Option<ScopeId>,
    /// Variables of the body's scope that start with the value of a parameter of the same name.
    pub shadowed_parameters: &'a [(VariableId, ReferenceId)],
    pub statements: &'a [Statement<'a>],
    /// For a constructor: its `this`, and its class's instance initialiser.
    pub constructs: Option<(ReferenceId, ReferenceId)>,
}

#[derive(Debug)]
pub struct Class<'a> {
    pub name: Option<Name>,
    pub span: Span,
    /// Holds the inner binding of the class's name, and surrounds the heritage.
    pub scope: ScopeId,
    pub binding: Option<VariableId>,
    pub heritage: Option<Expr<'a>>,
    /// Holds the private names, the home objects, computed field keys and the initialiser.
    pub body_scope: ScopeId,
    pub constructor: Option<&'a Function<'a>>,
    pub members: &'a [ClassMember<'a>],
}

#[derive(Clone, Copy, Debug)]
pub enum ClassMember<'a> {
    Method {
        key: PropertyKey<'a>,
        kind: MethodKind,
        is_static: bool,
        function: &'a Function<'a>,
    },
    Field(&'a Field<'a>),
    StaticBlock(Block<'a>),
}

#[derive(Debug)]
pub struct Field<'a> {
    pub key: PropertyKey<'a>,
    pub position: u32,
    pub is_static: bool,
    /// Keeps a computed key from the class's definition until the field is initialised.
    pub key_variable: Option<VariableId>,
    pub initializer: Option<(ScopeId, Expr<'a>)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    pub scope: ScopeId,
    pub statements: &'a [Statement<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub kind: StatementKind<'a>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub enum StatementKind<'a> {
    Empty,
    Debugger,
    Expression(Expr<'a>),
    /// Class declarations are among these, as `let`.
    Declaration(Declaration<'a>),
    /// Initialises `variable` on entry to the scope. Where it stands, sloppy code also copies the
    /// function to `hoisted` unless that is absent (Annex B.3.2).
    Function {
        function: &'a Function<'a>,
        variable: VariableId,
        hoisted: Option<ReferenceId>,
    },
    Block(Block<'a>),
    If {
        test: Expr<'a>,
        consequent: &'a Statement<'a>,
        alternate: Option<&'a Statement<'a>>,
    },
    While {
        test: Expr<'a>,
        body: &'a Statement<'a>,
    },
    DoWhile {
        body: &'a Statement<'a>,
        test: Expr<'a>,
    },
    For(&'a For<'a>),
    ForEach(&'a ForEach<'a>),
    Switch(&'a Switch<'a>),
    Labelled {
        label: Name,
        body: &'a Statement<'a>,
    },
    Break(Option<Name>),
    Continue(Option<Name>),
    Return(Option<Expr<'a>>),
    Throw(Expr<'a>),
    Try(&'a Try<'a>),
    With {
        object: Expr<'a>,
        scope: ScopeId,
        body: &'a Statement<'a>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeclarationKind {
    Var,
    Let,
    Const,
    Using,
    AwaitUsing,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub kind: DeclarationKind,
    pub bindings: &'a [Binding<'a>],
}

#[derive(Debug)]
pub struct For<'a> {
    pub scope: ScopeId,
    pub initializer: Option<Statement<'a>>,
    /// Whether a closure in the initialiser could see the variables before their first copy.
    pub initializer_has_closures: bool,
    pub test: Option<Expr<'a>>,
    pub update: Option<Expr<'a>>,
    pub body: Statement<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Iteration {
    In,
    Of,
    AwaitOf,
}

#[derive(Debug)]
pub struct ForEach<'a> {
    pub iteration: Iteration,
    /// Entered afresh for each iteration, and for the subject if that could see into it.
    pub scope: ScopeId,
    pub subject_sees_scope: bool,
    pub declaration: Option<DeclarationKind>,
    /// Only `for (var x = 0 in subject)` has an initialiser (Annex B.3.5).
    pub binding: Binding<'a>,
    pub subject: Expr<'a>,
    pub body: Statement<'a>,
}

#[derive(Debug)]
pub struct Switch<'a> {
    pub discriminant: Expr<'a>,
    pub scope: ScopeId,
    pub cases: &'a [Case<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    pub test: Option<Expr<'a>>,
    pub statements: &'a [Statement<'a>],
}

#[derive(Debug)]
pub struct Try<'a> {
    pub block: Block<'a>,
    pub catch: Option<Catch<'a>>,
    pub finally: Option<Block<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Catch<'a> {
    pub scope: ScopeId,
    pub parameter: Option<Expr<'a>>,
    pub block: Block<'a>,
}

/// What a parse gives.
#[derive(Debug)]
pub enum Root<'a> {
    /// A script, or the code of an eval or a dynamic function: its value is its completion value.
    Script(Block<'a>),
    Module(Block<'a>, Box<ModuleInterface>),
    Function(FunctionHeader, &'a FunctionBody<'a>),
}

/// What a module imports and exports. Requests are named by their index.
#[derive(Debug, Default)]
pub struct ModuleInterface {
    pub requests: Vec<ModuleRequest>,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    pub has_top_level_await: bool,
}

#[derive(Debug)]
pub struct ModuleRequest {
    pub specifier: Name,
    pub attributes: Vec<(Name, Name)>,
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Import {
    pub request: u32,
    /// `None` for the namespace.
    pub name: Option<Name>,
    pub variable: VariableId,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Export {
    Local {
        name: Name,
        variable: VariableId,
    },
    /// `imported` is `None` for the namespace.
    Indirect {
        name: Name,
        request: u32,
        imported: Option<Name>,
        span: Span,
    },
    Star {
        request: u32,
    },
}
