//! Turns TypeScript into JavaScript by writing spaces over the types, so that every position stays
//! as it was. Syntax that would need code in its place, such as `enum`, is refused.

use std::collections::BTreeMap;

use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};
use oxc_syntax::scope::ScopeFlags;

/// Whether the syntax is valid and only unsupported, the message, and the offset in code units.
type Problem = (bool, String, usize);

/// The parser recurses with no limit, by at most this many bytes of stack for each token.
const STACK_PER_TOKEN: usize = 2048;
const LEAST_STACK: usize = 1 << 20;

const MODIFIERS: [&str; 5] = ["public", "protected", "private", "readonly", "override"];

/// Gives the JavaScript or the problem.
pub fn strip(source: String) -> std::io::Result<(Option<String>, Option<Problem>)> {
    let is_boundary = |byte: &u8| !byte.is_ascii_alphanumeric();
    let most_tokens = source.bytes().filter(is_boundary).count();
    let thread =
        std::thread::Builder::new().stack_size(LEAST_STACK + STACK_PER_TOKEN * most_tokens);
    let result = thread.spawn(move || strip_here(&source))?.join();
    match result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
        Ok(code) => Ok((Some(code), None)),
        Err(problem) => Ok((None, Some(problem))),
    }
}

fn strip_here(source: &str) -> Result<String, Problem> {
    let allocator = Allocator::default();
    let options = ParseOptions {
        allow_return_outside_function: true,
        ..ParseOptions::default()
    };
    let parse = |source_type| {
        let parser = Parser::new(&allocator, source, source_type);
        parser.with_options(options).parse()
    };
    let units_before = |offset| {
        source[..source.floor_char_boundary(offset)]
            .encode_utf16()
            .count()
    };
    let mut parsed = parse(SourceType::ts().with_module(true));
    if let Some(error) = parsed.errors.first() {
        let offset = error
            .labels
            .iter()
            .flatten()
            .next()
            .map_or(0, |label| label.offset());
        let problem = (false, error.message.to_string(), units_before(offset));
        parsed = parse(SourceType::ts().with_script(true));
        if !parsed.errors.is_empty() {
            return Err(problem);
        }
    }
    let mut eraser = Eraser {
        source,
        is_blank: vec![false; source.len()],
        marks: BTreeMap::new(),
        refused: None,
    };
    eraser.visit_program(&parsed.program);
    match eraser.refused {
        Some((message, offset)) => Err((true, message, units_before(offset as usize))),
        None => Ok(eraser.finish()),
    }
}

struct Eraser<'s> {
    source: &'s str,
    is_blank: Vec<bool>,
    /// Punctuation that takes the place of a blank, where a line break would change the meaning.
    marks: BTreeMap<u32, char>,
    refused: Option<(String, u32)>,
}

fn is_line_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

impl Eraser<'_> {
    fn finish(self) -> String {
        let mut code = String::with_capacity(self.source.len());
        for (offset, character) in self.source.char_indices() {
            if !self.is_blank[offset] || is_line_break(character) {
                code.push(character);
            } else {
                code.push(*self.marks.get(&(offset as u32)).unwrap_or(&' '));
                code.extend((character.len_utf16() > 1).then_some(' '));
            }
        }
        code
    }

    fn blank(&mut self, start: u32, end: u32) {
        self.is_blank[start as usize..end as usize].fill(true);
    }

    /// The semicolon keeps what comes before from running on into what comes after.
    fn blank_as_separator(&mut self, span: Span) {
        self.blank(span.start, span.end);
        self.marks.insert(span.start, ';');
    }

    fn refuse(&mut self, what: &str, span: Span) {
        let message = format!("{what} is not supported in strip-only mode");
        self.refused.get_or_insert((message, span.start));
    }

    /// The offset of the next token, and the source from there.
    fn next_token(&self, offset: u32) -> (u32, &str) {
        let mut rest = &self.source[offset as usize..];
        loop {
            rest = rest.trim_start();
            if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/").map_or("", |(_, after)| after);
            } else if rest.starts_with("//") {
                rest = rest.trim_start_matches(|character| !is_line_break(character));
            } else {
                return ((self.source.len() - rest.len()) as u32, rest);
            }
        }
    }

    fn blank_item(&mut self, span: Span) {
        let (offset, rest) = self.next_token(span.end);
        let end = if rest.starts_with(',') {
            offset + 1
        } else {
            span.end
        };
        self.blank(span.start, end);
    }

    /// The `?` or `!` after a name, which may be in brackets.
    fn blank_mark_after(&mut self, name: Span) {
        let (offset, rest) = self.next_token(name.end);
        match rest.as_bytes().first() {
            Some(b']') => self.blank_mark_after(Span::sized(offset, 1)),
            Some(b'?' | b'!') => self.blank(offset, offset + 1),
            _ => {}
        }
    }

    fn blank_modifiers(&mut self, member: Span, key: Span) {
        let mut offset = member.start;
        loop {
            let (start, rest) = self.next_token(offset);
            let length = rest.bytes().take_while(u8::is_ascii_lowercase).count();
            let word = Span::sized(start, length as u32);
            if start >= key.start || length == 0 {
                return;
            } else if MODIFIERS.contains(&&rest[..length]) && start == member.start {
                self.blank_as_separator(word);
            } else if MODIFIERS.contains(&&rest[..length]) {
                self.blank(word.start, word.end);
            }
            offset = word.end;
        }
    }

    /// `as T` or `satisfies T`, which can end a statement where the expression alone would not.
    fn blank_assertion(&mut self, expression: &Expression, whole: Span) {
        self.visit_expression(expression);
        let (start, _) = self.next_token(expression.span().end);
        self.blank(start, whole.end);
        if self.next_token(whole.end).1.starts_with(['(', '[', '`']) {
            self.marks.insert(start, ';');
        }
    }

    fn has_line_break(&self, start: u32, end: u32) -> bool {
        Span::new(start, end)
            .source_text(self.source)
            .contains(is_line_break)
    }
}

fn declares_only_types(declaration: &Declaration) -> bool {
    match declaration {
        Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_) => true,
        Declaration::FunctionDeclaration(function) => function.body.is_none(),
        Declaration::TSImportEqualsDeclaration(import) => import.import_kind.is_type(),
        Declaration::TSModuleDeclaration(namespace) => is_empty_at_run_time(namespace),
        other => other.declare(),
    }
}

fn is_empty_at_run_time(namespace: &TSModuleDeclaration) -> bool {
    match &namespace.body {
        _ if namespace.declare => true,
        Some(TSModuleDeclarationBody::TSModuleDeclaration(inner)) => is_empty_at_run_time(inner),
        Some(TSModuleDeclarationBody::TSModuleBlock(block)) => block.body.iter().all(is_only_types),
        None => true,
    }
}

fn is_only_types(statement: &Statement) -> bool {
    match statement {
        Statement::ImportDeclaration(import) => import.import_kind.is_type(),
        Statement::ExportAllDeclaration(export) => export.export_kind.is_type(),
        Statement::ExportNamedDeclaration(export) => match &export.declaration {
            Some(declaration) => declares_only_types(declaration),
            None => export.export_kind.is_type(),
        },
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(_) => true,
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => function.body.is_none(),
            _ => false,
        },
        Statement::TSNamespaceExportDeclaration(_) => true,
        other => other.as_declaration().is_some_and(declares_only_types),
    }
}

impl<'a> Visit<'a> for Eraser<'_> {
    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if is_only_types(statement) {
            self.blank_as_separator(statement.span());
        } else {
            walk::walk_statement(self, statement);
        }
    }

    fn visit_ts_type_annotation(&mut self, it: &TSTypeAnnotation<'a>) {
        self.blank(it.span.start, it.span.end);
    }

    fn visit_ts_type_parameter_declaration(&mut self, it: &TSTypeParameterDeclaration<'a>) {
        self.blank(it.span.start, it.span.end);
    }

    fn visit_ts_type_parameter_instantiation(&mut self, it: &TSTypeParameterInstantiation<'a>) {
        self.blank(it.span.start, it.span.end);
    }

    fn visit_ts_this_parameter(&mut self, it: &TSThisParameter<'a>) {
        self.blank_item(it.span);
    }

    fn visit_ts_as_expression(&mut self, it: &TSAsExpression<'a>) {
        self.blank_assertion(&it.expression, it.span);
    }

    fn visit_ts_satisfies_expression(&mut self, it: &TSSatisfiesExpression<'a>) {
        self.blank_assertion(&it.expression, it.span);
    }

    fn visit_ts_non_null_expression(&mut self, it: &TSNonNullExpression<'a>) {
        self.visit_expression(&it.expression);
        self.blank(it.span.end - 1, it.span.end);
    }

    fn visit_import_specifier(&mut self, it: &ImportSpecifier<'a>) {
        if it.import_kind.is_type() {
            self.blank_item(it.span);
        }
    }

    fn visit_export_specifier(&mut self, it: &ExportSpecifier<'a>) {
        if it.export_kind.is_type() {
            self.blank_item(it.span);
        }
    }

    fn visit_variable_declarator(&mut self, it: &VariableDeclarator<'a>) {
        if it.definite {
            self.blank_mark_after(it.id.span());
        }
        walk::walk_variable_declarator(self, it);
    }

    fn visit_formal_parameter(&mut self, it: &FormalParameter<'a>) {
        if it.accessibility.is_some() || it.readonly || it.r#override {
            self.refuse("TypeScript parameter property", it.span);
        }
        if it.optional {
            self.blank_mark_after(it.pattern.span());
        }
        walk::walk_formal_parameter(self, it);
    }

    /// No line may break after `return` or `async`, nor before `=>`, so the parentheses move out.
    fn visit_arrow_function_expression(&mut self, it: &ArrowFunctionExpression<'a>) {
        let Span { start, end, .. } = it.params.span;
        if let Some(parameters) = &it.type_parameters
            && self.has_line_break(parameters.span.start, start)
        {
            self.blank(start, start + 1);
            self.marks.insert(parameters.span.start, '(');
        }
        if let Some(result) = &it.return_type
            && self.has_line_break(end, result.span.end)
        {
            self.blank(end - 1, end);
            let last = self
                .source
                .floor_char_boundary(result.span.end as usize - 1);
            self.marks.insert(last as u32, ')');
        }
        walk::walk_arrow_function_expression(self, it);
    }

    fn visit_class(&mut self, it: &Class<'a>) {
        let mut keyword = it.span.start;
        if it.r#abstract && self.next_token(keyword).1.starts_with("abstract") {
            let end = keyword + "abstract".len() as u32;
            self.blank(keyword, end);
            keyword = self.next_token(end).0;
        }
        if let Some(last) = it.implements.last() {
            let ends = [
                it.id.as_ref().map(|name| name.span.end),
                it.super_class.as_ref().map(|parent| parent.span().end),
            ];
            let start = ends.into_iter().flatten().max();
            self.blank(
                start.unwrap_or(keyword + "class".len() as u32),
                last.span.end,
            );
        }
        walk::walk_class(self, it);
    }

    fn visit_method_definition(&mut self, it: &MethodDefinition<'a>) {
        if it.value.body.is_none() {
            return self.blank_as_separator(it.span);
        }
        self.blank_modifiers(it.span, it.key.span());
        self.blank_mark_after(it.key.span());
        self.visit_property_key(&it.key);
        self.visit_function(&it.value, ScopeFlags::Function);
    }

    fn visit_property_definition(&mut self, it: &PropertyDefinition<'a>) {
        if it.declare || it.r#type == PropertyDefinitionType::TSAbstractPropertyDefinition {
            return self.blank_as_separator(it.span);
        }
        self.blank_modifiers(it.span, it.key.span());
        self.blank_mark_after(it.key.span());
        let is_keyword = |word| it.key.is_specific_id(word);
        if let (Some(annotation), None) = (&it.type_annotation, &it.value)
            && ["get", "set", "static"].into_iter().any(is_keyword)
        {
            self.marks.insert(annotation.span.start, ';');
        }
        walk::walk_property_definition(self, it);
    }

    fn visit_ts_index_signature(&mut self, it: &TSIndexSignature<'a>) {
        self.blank_as_separator(it.span);
    }

    fn visit_ts_enum_declaration(&mut self, it: &TSEnumDeclaration<'a>) {
        self.refuse("TypeScript enum", it.span);
    }

    fn visit_ts_module_declaration(&mut self, it: &TSModuleDeclaration<'a>) {
        self.refuse("TypeScript namespace declaration", it.span);
    }

    fn visit_ts_import_equals_declaration(&mut self, it: &TSImportEqualsDeclaration<'a>) {
        self.refuse("TypeScript import equals declaration", it.span);
    }

    fn visit_ts_export_assignment(&mut self, it: &TSExportAssignment<'a>) {
        self.refuse("TypeScript export assignment", it.span);
    }

    fn visit_ts_type_assertion(&mut self, it: &TSTypeAssertion<'a>) {
        self.refuse(
            "The angle-bracket syntax for type assertions, `<T>expr`,",
            it.span,
        );
    }
}
