//! Parsing a formula straight into steps.
//!
//! Each expression adds exactly one value to the stack. Only brackets, loops and nested
//! conditions recurse, and those are limited; every other chain, however long, is a loop.

mod statements;

use self::statements::Enclosing;
use super::evaluator::{Call, Step};
use super::library::{self, CONSTANTS, FUNCTIONS, Function, Infix};
use super::tokens::{self, Kind, Token};
use super::{Formula, FormulaError, NESTING_LIMIT, Problem};

type Parsed<T = ()> = Result<T, FormulaError>;

pub(super) fn parse(text: &str, inputs: &[&str]) -> Parsed<Formula> {
    let mut parser = Parser {
        tokens: tokens::split(text)?,
        end: Token { kind: Kind::End, text: "", start: text.len() },
        next: 0,
        depths: [0; 2],
        variables: inputs.iter().copied().map(Some).collect(),
        enclosing: Vec::new(),
        steps: Vec::new(),
    };
    parser.statements()?;
    if parser.peek(0).kind != Kind::End {
        return Err(parser.expected("an operator or `;`"));
    }
    let Parser { steps, variables, .. } = parser;
    let uses_buffers = steps.iter().any(|step| matches!(step, Step::Call(Call::Buffer(_), _)));
    Ok(Formula {
        steps,
        inputs: inputs.len(),
        variables: variables.len(),
        uses_buffers,
        seed: None,
    })
}

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    end: Token<'a>,
    next: usize,
    /// For each kind of [`Nesting`].
    depths: [usize; 2],
    /// The name of each variable. Those in which loops and switches keep their state have none.
    variables: Vec<Option<&'a str>>,
    /// The loops and switches around the next token, the innermost last.
    enclosing: Vec<Enclosing>,
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Nesting {
    Bracket,
    Condition,
}

/// What is left to do once the right side of an `=` or `:` has been parsed.
enum Pending<'a> {
    Assign(Token<'a>, Option<Step>),
    PatchJump(usize),
}

impl<'a> Parser<'a> {
    /// Assignments and `?:`, which group from the right.
    fn expression(&mut self) -> Parsed {
        let mut pending = Vec::new();
        loop {
            let (name, symbol) = (self.peek(0), self.peek(1).text);
            if name.kind == Kind::Name
                && matches!(symbol, "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "^=")
            {
                self.next += 2;
                let mut combine = None;
                if let Some((_, Infix::Plain(step))) = library::infix(&symbol[..1]) {
                    self.steps.push(Step::Load(self.variable(name)?));
                    combine = Some(step);
                }
                pending.push(Pending::Assign(name, combine));
                continue;
            }
            self.operators(0)?;
            if !self.eat("?") {
                break;
            }
            pending.push(Pending::PatchJump(self.branch(Self::expression)?));
            self.expect(":")?;
        }
        for pending in pending.into_iter().rev() {
            match pending {
                Pending::PatchJump(exit) => self.patch_jump(exit),
                Pending::Assign(name, combine) => {
                    if self.known(name).is_none() && library::find(&CONSTANTS, name.text).is_none()
                    {
                        self.variables.push(Some(name.text));
                    }
                    self.steps.extend(combine);
                    self.steps.push(Step::Store(self.variable(name)?));
                }
            }
        }
        Ok(())
    }

    /// Operands joined by operators that bind more tightly than `floor`.
    fn operators(&mut self, floor: u8) -> Parsed {
        self.operand()?;
        while let Some((binding, operator)) =
            library::infix(self.peek(0).text).filter(|&(binding, _)| binding > floor)
        {
            self.next += 1;
            if let Infix::Plain(step) = operator {
                self.operators(binding)?;
                self.steps.push(step);
                continue;
            }
            // `||` and `&&` short-circuit.
            let or = matches!(operator, Infix::Or);
            self.steps.extend(library::prefix("!").filter(|_| or));
            let settled = self.jump(Step::JumpUnless);
            self.operators(binding)?;
            self.steps.push(library::TRUTH);
            let exit = self.jump(Step::Jump);
            self.patch_jump(settled);
            self.steps.push(Step::Push(or.into()));
            self.patch_jump(exit);
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed {
        let mut prefixes = Vec::new();
        loop {
            if let Some(by) = self.increment()
                && let Some(variable) = self.known(self.peek(2))
            {
                self.next += 3;
                self.add_to(variable, by);
                break;
            }
            let Some(step) = library::prefix(self.peek(0).text) else {
                self.value()?;
                break;
            };
            prefixes.push(step);
            self.next += 1;
        }
        while self.eat("!") {
            self.steps.push(library::FACTORIAL);
        }
        self.emit(prefixes.into_iter().rev())
    }

    fn value(&mut self) -> Parsed {
        let token = self.peek(0);
        if token.text == "(" {
            return self.bracketed("(", ")", Self::expression);
        }
        if matches!(token.kind, Kind::Symbol | Kind::End)
            || matches!(token.text, "if" | "else" | "return")
        {
            return Err(self.expected("a number, a name or `(`"));
        }
        self.next += 1;
        if let Kind::Number(number) = token.kind {
            return self.emit([Step::Push(number)]);
        }
        if self.peek(0).text == "(" {
            return self.call(token);
        }
        if let Some(constant) = library::find(&CONSTANTS, token.text) {
            return self.emit([Step::Push(constant)]);
        }
        let variable = self.variable(token)?;
        self.steps.push(Step::Load(variable));
        let after = self.peek(2);
        let operand_follows = after.text == "("
            || matches!(after.kind, Kind::Number(_) | Kind::Name) && after.text != "else";
        if let Some(by) = self.increment().filter(|_| !operand_follows) {
            self.next += 2;
            self.add_to(variable, by);
            self.steps.push(Step::Drop);
        }
        Ok(())
    }

    fn call(&mut self, name: Token<'a>) -> Parsed {
        let Some(function) = library::find(&FUNCTIONS, name.text) else {
            return Err(name.error(Problem::unknown(
                "function",
                name.text,
                FUNCTIONS.iter().map(|(name, _)| *name),
            )));
        };
        // For each argument, the variable that it consists of, if any.
        let mut arguments = Vec::new();
        self.bracketed("(", ")", |parser| {
            while if arguments.is_empty() { parser.peek(0).text != ")" } else { parser.eat(",") } {
                let (first, variable) = (parser.next, parser.known(parser.peek(0)));
                parser.expression()?;
                arguments.push(variable.filter(|_| parser.next == first + 1));
            }
            Ok(())
        })?;
        let misuse = || {
            name.error(Problem::Arguments {
                name: name.text.to_owned(),
                parameters: function.parameters(),
            })
        };
        match (function, &arguments[..]) {
            _ if !function.accepts(arguments.len()) => Err(misuse()),
            (Function::One(function), _) => self.emit([Step::Unary(function)]),
            (Function::Two(function) | Function::Many(function), _) => {
                self.emit(std::iter::repeat_n(Step::Binary(function), arguments.len() - 1))
            }
            (Function::Call(call @ Call::Query(_)), &[.., id, data]) => {
                self.steps.push(Step::Call(call, arguments.len()));
                // The block's numbers are assigned to those arguments that are variables.
                let assign = |variable: Option<usize>| variable.map(Step::Store);
                self.emit(
                    [data, id]
                        .into_iter()
                        .flat_map(|it| assign(it).into_iter().chain([Step::Drop])),
                )
            }
            (Function::Call(call), _) => self.emit([Step::Call(call, arguments.len())]),
            (Function::Random, _) => self.emit([Step::Random]),
            (Function::RandomInteger, _) => {
                self.emit([Step::Random, Step::Binary(|max, draw| (max.floor() * draw).floor())])
            }
            (Function::Rotate, &[Some(a), Some(b), _]) => {
                self.emit([Step::Rotate(a, b), Step::Drop, Step::Drop, Step::Drop, Step::Push(0.0)])
            }
            (Function::Swap, &[Some(a), Some(b)]) => {
                self.emit([Step::Store(a), Step::Drop, Step::Store(b), Step::Drop, Step::Push(0.0)])
            }
            (Function::Rotate | Function::Swap, _) => Err(misuse()),
        }
    }

    /// Parses the branch for a true condition. The steps from here to the target of the returned
    /// jump are the branch for a false one.
    fn branch(&mut self, parse: fn(&mut Self) -> Parsed) -> Parsed<usize> {
        let otherwise = self.jump(Step::JumpUnless);
        self.nested(Nesting::Condition, parse)?;
        let exit = self.jump(Step::Jump);
        self.patch_jump(otherwise);
        Ok(exit)
    }

    fn bracketed(
        &mut self,
        open: &str,
        close: &str,
        parse: impl FnOnce(&mut Self) -> Parsed,
    ) -> Parsed {
        self.nested(Nesting::Bracket, |parser| {
            parser.expect(open)?;
            parse(parser)?;
            parser.expect(close)
        })
    }

    fn nested(&mut self, kind: Nesting, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depths[kind as usize] == NESTING_LIMIT {
            return Err(self.peek(0).error(Problem::TooDeep));
        }
        self.depths[kind as usize] += 1;
        parse(self)?;
        self.depths[kind as usize] -= 1;
        Ok(())
    }

    /// Adds a jump whose target [`Self::patch_jump`] fills in.
    fn jump(&mut self, kind: fn(usize) -> Step) -> usize {
        self.steps.push(kind(usize::MAX));
        self.steps.len() - 1
    }

    /// Points a jump at the next step that is added.
    fn patch_jump(&mut self, jump: usize) {
        self.point_jump(jump, self.steps.len());
    }

    fn point_jump(&mut self, jump: usize, step: usize) {
        if let Step::Jump(target) | Step::JumpUnless(target) = &mut self.steps[jump] {
            *target = step;
        }
    }

    /// 1 if `++` comes next, -1 for `--`.
    fn increment(&self) -> Option<f64> {
        let (first, second) = (self.peek(0), self.peek(1));
        let by = library::find(&[("+", 1.0), ("-", -1.0)], first.text)?;
        (second.text == first.text && second.start == first.start + 1).then_some(by)
    }

    fn add_to(&mut self, variable: usize, by: f64) {
        self.steps.extend([
            Step::Load(variable),
            Step::Push(by),
            Step::Binary(|a, b| a + b),
            Step::Store(variable),
        ]);
    }

    fn known(&self, name: Token<'_>) -> Option<usize> {
        self.variables.iter().position(|&known| known == Some(name.text))
    }

    fn unnamed_variable(&mut self) -> usize {
        self.variables.push(None);
        self.variables.len() - 1
    }

    fn variable(&self, name: Token<'_>) -> Parsed<usize> {
        self.known(name).ok_or_else(|| {
            let known =
                self.variables.iter().copied().flatten().chain(CONSTANTS.map(|(name, _)| name));
            name.error(match library::find(&CONSTANTS, name.text) {
                Some(_) => Problem::Constant(name.text.to_owned()),
                None => Problem::unknown("variable", name.text, known),
            })
        })
    }

    fn emit(&mut self, steps: impl IntoIterator<Item = Step>) -> Parsed {
        self.steps.extend(steps);
        Ok(())
    }

    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens.get(self.next + ahead).copied().unwrap_or(self.end)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek(0).text == text;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn expected(&self, what: &str) -> FormulaError {
        self.peek(0).error(Problem::Expected(what.to_owned()))
    }
}
