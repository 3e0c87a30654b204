//! Import and export declarations, and the module's interface that they add up to.

use std::collections::HashMap;

use super::*;
use crate::ast::*;
use crate::scope::{Location, VariableKind};

/// An export of a local name, which may be declared later in the module.
struct LocalExport {
    name: Name,
    local: Name,
    span: Span,
}

#[derive(Default)]
struct ModuleBuilder {
    interface: ModuleInterface,
    request_indices: HashMap<(Name, Vec<(Name, Name)>), u32>,
    local_exports: Vec<LocalExport>,
    exported_names: HashSet<Name>,
}

impl<'a> Parser<'a, '_, '_> {
    pub(super) fn module(&mut self) -> Parse<Root<'a>> {
        self.context.is_strict = true;
        self.context.allows_await = true;
        self.context.reserves_await = true;
        let scope = self.open_scope(ScopeKind::Module);
        self.lexer.start();
        let mut module = ModuleBuilder::default();
        let mut statements = self.list();
        while !self.at(TokenKind::End) {
            let position = self.start();
            if self.at(TokenKind::Export) {
                statements.push(Statement {
                    kind: self.export(&mut module)?,
                    position,
                });
            } else if self.at(TokenKind::Import)
                && !matches!(
                    self.lexer.peek().kind,
                    TokenKind::LeftParen | TokenKind::Dot
                )
            {
                self.import(&mut module)?;
            } else {
                statements.push(self.statement_list_item()?);
            }
        }
        self.assign_cells(&mut module)?;
        module.interface.has_top_level_await = self.has_await;
        self.close_top_level()?;
        let block = Block {
            scope,
            statements: statements.into_bump_slice(),
        };
        Ok(Root::Module(block, Box::new(module.interface)))
    }

    /// Resolves the exports of local names, and gives each exported variable a cell.
    fn assign_cells(&mut self, module: &mut ModuleBuilder) -> Parse<()> {
        let ModuleInterface {
            imports, exports, ..
        } = &mut module.interface;
        let mut cell_count = 0;
        for &LocalExport { name, local, span } in &module.local_exports {
            let Some(variable) = self.scopes.own(local) else {
                return Err(self.fail_naming(span, "Export '%' is not defined in module", local));
            };
            exports.push(match self.scopes.tables[variable].location {
                Location::Import(index) => {
                    let Import {
                        request,
                        name: imported,
                        span,
                        ..
                    } = imports[index as usize];
                    Export::Indirect {
                        name,
                        request,
                        imported,
                        span,
                    }
                }
                Location::Export(_) => Export::Local { name, variable },
                _ => {
                    self.scopes
                        .place_in_cell(variable, Location::Export(cell_count));
                    cell_count += 1;
                    Export::Local { name, variable }
                }
            });
        }
        Ok(())
    }

    /// Reads a specifier and its attributes, to the end of the declaration.
    fn request(&mut self, module: &mut ModuleBuilder) -> Parse<u32> {
        let position = self.start();
        let specifier = self.string()?;
        let mut attributes = Vec::new();
        if self.eat(TokenKind::With) {
            self.expect(TokenKind::LeftBrace)?;
            let mut keys = HashSet::new();
            while !self.eat(TokenKind::RightBrace) {
                let span = self.token().span();
                let key = if self.at(TokenKind::String) {
                    self.string()?
                } else {
                    self.identifier_name()?
                };
                if !keys.insert(key) {
                    return Err(self.fail_naming(
                        span,
                        "Import attribute has duplicate key '%'",
                        key,
                    ));
                }
                self.expect(TokenKind::Colon)?;
                attributes.push((key, self.string()?));
                if !self.at(TokenKind::RightBrace) {
                    self.expect(TokenKind::Comma)?;
                }
            }
        }
        self.semicolon()?;
        let names = &self.lexer.interner.names;
        attributes.sort_by_key(|&(key, _)| names.bytes(key));
        let requests = &mut module.interface.requests;
        Ok(*module
            .request_indices
            .entry((specifier, attributes.clone()))
            .or_insert_with(|| {
                requests.push(ModuleRequest {
                    specifier,
                    attributes,
                    position,
                });
                requests.len() as u32 - 1
            }))
    }

    /// A name on the module's outside, which may be any word or a well-formed string.
    fn export_name(&mut self) -> Parse<Name> {
        if !self.at(TokenKind::String) {
            return self.identifier_name();
        }
        let span = self.token().span();
        let name = self.string()?;
        if String::from_utf16(&self.lexer.interner.names.utf16(name)).is_err() {
            return Err(self.fail(
                span,
                "Invalid module export name: contains unpaired surrogate",
            ));
        }
        Ok(name)
    }

    fn import(&mut self, module: &mut ModuleBuilder) -> Parse<()> {
        self.advance();
        let mut bindings = Vec::new();
        if !self.at(TokenKind::String) {
            let has_default = self.at(TokenKind::Identifier);
            if has_default {
                bindings.push((Some(Name::DEFAULT), self.binding_name()?));
            }
            if !has_default || self.eat(TokenKind::Comma) {
                if self.eat(TokenKind::Star) {
                    self.expect_word(Name::AS)?;
                    bindings.push((None, self.binding_name()?));
                } else {
                    self.named_imports(&mut bindings)?;
                }
            }
            self.expect_word(Name::FROM)?;
        }
        let request = self.request(module)?;
        for (name, (local, span)) in bindings {
            let kind = if name.is_some() {
                VariableKind::Import
            } else {
                VariableKind::NamespaceImport
            };
            let variable = self.declare_lexical(local, kind, span)?;
            let imports = &mut module.interface.imports;
            self.scopes
                .place_in_cell(variable, Location::Import(imports.len() as u32));
            imports.push(Import {
                request,
                name,
                variable,
                span,
            });
        }
        Ok(())
    }

    fn named_imports(&mut self, bindings: &mut Vec<(Option<Name>, (Name, Span))>) -> Parse<()> {
        self.expect(TokenKind::LeftBrace)?;
        while !self.eat(TokenKind::RightBrace) {
            if self.lexer.peek().is(Name::AS) {
                let name = self.export_name()?;
                self.advance();
                bindings.push((Some(name), self.binding_name()?));
            } else {
                let local = self.binding_name()?;
                bindings.push((Some(local.0), local));
            }
            if !self.at(TokenKind::RightBrace) {
                self.expect(TokenKind::Comma)?;
            }
        }
        Ok(())
    }

    fn claim_export_name(
        &mut self,
        module: &mut ModuleBuilder,
        name: Name,
        span: Span,
    ) -> Parse<()> {
        if module.exported_names.insert(name) {
            Ok(())
        } else {
            Err(self.fail_naming(span, "Duplicate export of '%'", name))
        }
    }

    fn export_local(&mut self, module: &mut ModuleBuilder, export: LocalExport) -> Parse<()> {
        self.claim_export_name(module, export.name, export.span)?;
        module.local_exports.push(export);
        Ok(())
    }

    fn export(&mut self, module: &mut ModuleBuilder) -> Parse<StatementKind<'a>> {
        self.advance();
        let span = self.token().span();
        match self.kind() {
            TokenKind::Star => self.export_star(module)?,
            TokenKind::LeftBrace => self.export_list(module)?,
            TokenKind::Default => {
                self.advance();
                self.session.exported = Some(Vec::new());
                let statement = if self.at(TokenKind::Function) || self.at_async_function() {
                    self.function_declaration(true)?
                } else if self.at(TokenKind::Class) {
                    self.class_declaration(true)?
                } else {
                    let statement =
                        self.declare_value(Name::DEFAULT_EXPORT, span, Self::assignment)?;
                    self.semicolon()?;
                    statement
                };
                for (local, _) in self.session.exported.take().unwrap_or_default() {
                    self.export_local(
                        module,
                        LocalExport {
                            name: Name::DEFAULT,
                            local,
                            span,
                        },
                    )?;
                }
                return Ok(statement);
            }
            kind => {
                let is_declaration = matches!(kind, TokenKind::Function | TokenKind::Class)
                    || self.at_async_function()
                    || matches!(
                        self.declaration_kind(false),
                        Some(DeclarationKind::Var | DeclarationKind::Let | DeclarationKind::Const)
                    );
                if !is_declaration {
                    return Err(self.unexpected());
                }
                self.session.exported = Some(Vec::new());
                let statement = self.statement_list_item()?;
                for (name, span) in self.session.exported.take().unwrap_or_default() {
                    self.export_local(
                        module,
                        LocalExport {
                            name,
                            local: name,
                            span,
                        },
                    )?;
                }
                return Ok(statement.kind);
            }
        }
        Ok(StatementKind::Empty)
    }

    fn export_star(&mut self, module: &mut ModuleBuilder) -> Parse<()> {
        self.advance();
        let is_named = self.eat_word(Name::AS);
        let span = self.token().span();
        let name = if is_named {
            Some(self.export_name()?)
        } else {
            None
        };
        self.expect_word(Name::FROM)?;
        let request = self.request(module)?;
        let export = match name {
            Some(name) => {
                self.claim_export_name(module, name, span)?;
                Export::Indirect {
                    name,
                    request,
                    imported: None,
                    span,
                }
            }
            None => Export::Star { request },
        };
        module.interface.exports.push(export);
        Ok(())
    }

    fn export_list(&mut self, module: &mut ModuleBuilder) -> Parse<()> {
        self.advance();
        let mut entries = Vec::new();
        while !self.eat(TokenKind::RightBrace) {
            let token = self.token();
            let local = self.export_name()?;
            let name = if self.eat_word(Name::AS) {
                self.export_name()?
            } else {
                local
            };
            entries.push((
                token,
                LocalExport {
                    name,
                    local,
                    span: self.span_from(token.start),
                },
            ));
            if !self.at(TokenKind::RightBrace) {
                self.expect(TokenKind::Comma)?;
            }
        }
        if self.eat_word(Name::FROM) {
            let request = self.request(module)?;
            for (_, LocalExport { name, local, span }) in entries {
                self.claim_export_name(module, name, span)?;
                let export = Export::Indirect {
                    name,
                    request,
                    imported: Some(local),
                    span,
                };
                module.interface.exports.push(export);
            }
            return Ok(());
        }
        for (token, export) in entries {
            if token.kind != TokenKind::Identifier {
                self.lexer.token = token;
                return Err(self.unexpected());
            }
            self.check_identifier(token.name, token.span())?;
            self.export_local(module, export)?;
        }
        self.semicolon()
    }
}
