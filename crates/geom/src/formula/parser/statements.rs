//! Statements: sequences, conditions, loops and switches.
//!
//! Between statements the top of the stack is the value of the last one, and a statement replaces
//! it. Loops and switches keep their own state in variables, so `break` and `continue` are plain
//! jumps.

use super::{Nesting, Parsed, Parser};
use crate::formula::evaluator::Step;
use crate::formula::tokens::Kind;
use crate::formula::{FormulaError, Problem};

/// Makes 0 the value of the last statement.
const CLEAR: Step = Step::Unary(|_| 0.0);

/// A loop or switch whose end has not been reached yet.
#[derive(Default)]
pub(super) struct Enclosing {
    is_loop: bool,
    /// The jumps to its end.
    breaks: Vec<usize>,
    /// The jumps to its next iteration.
    continues: Vec<usize>,
}

impl Parser<'_> {
    /// One or more statements, up to a `}` or the end.
    pub(super) fn statements(&mut self) -> Parsed {
        self.statement()?;
        while !matches!(self.peek(0).text, "" | "}") {
            self.statement()?;
        }
        Ok(())
    }

    /// An `if` without `else` gives 0 where its condition is false.
    fn statement(&mut self) -> Parsed {
        let mut exits = Vec::new();
        loop {
            if !self.eat("if") {
                self.unconditional_statement()?;
                break;
            }
            self.condition()?;
            exits.push(self.branch(Self::statement)?);
            if !self.eat("else") {
                self.steps.push(CLEAR);
                break;
            }
        }
        exits.into_iter().for_each(|exit| self.patch_jump(exit));
        Ok(())
    }

    fn unconditional_statement(&mut self) -> Parsed {
        match self.keyword() {
            ";" => self.expect(";"),
            "{" => self.block(),
            "while" => self.while_loop(),
            "do" => self.do_loop(),
            "for" => self.for_loop(),
            "switch" => self.switch(),
            "break" | "continue" => self.break_or_continue(),
            "case" | "default" => Err(self.misplaced("a switch")),
            _ => {
                let returns = self.eat("return");
                // Before the first statement there is no value to replace.
                self.steps.extend((!self.steps.is_empty()).then_some(Step::Drop));
                self.expression()?;
                self.steps.extend(returns.then_some(Step::Return));
                self.end_of_statement()
            }
        }
    }

    /// The next token, unless the formula uses that word as a variable.
    fn keyword(&self) -> &str {
        let token = self.peek(0);
        let is_variable =
            token.kind == Kind::Name && (self.known(token).is_some() || self.peek(1).text == "=");
        if is_variable { "" } else { token.text }
    }

    fn end_of_statement(&mut self) -> Parsed {
        if self.eat(";") || matches!(self.peek(0).text, "" | "}" | "else") {
            Ok(())
        } else {
            Err(self.expected("an operator or `;`"))
        }
    }

    fn condition(&mut self) -> Parsed {
        self.bracketed("(", ")", Self::expression)
    }

    fn block(&mut self) -> Parsed {
        self.bracketed("{", "}", |parser| match parser.peek(0).text {
            "}" => parser.emit([CLEAR]),
            _ => parser.statements(),
        })?;
        self.eat(";");
        Ok(())
    }

    fn while_loop(&mut self) -> Parsed {
        let counter = self.open_loop("while")?;
        let test = self.steps.len();
        self.condition()?;
        self.leave_unless();
        self.loop_body(counter)?;
        self.close_loop(test)
    }

    fn do_loop(&mut self) -> Parsed {
        let counter = self.open_loop("do")?;
        let body = self.steps.len();
        self.loop_body(counter)?;
        self.expect("while")?;
        self.condition()?;
        self.leave_unless();
        self.close_loop(body)?;
        self.eat(";");
        Ok(())
    }

    fn for_loop(&mut self) -> Parsed {
        let (counter, mut advance) = (self.open_loop("for")?, 0);
        self.bracketed("(", ")", |parser| parser.for_header().map(|step| advance = step))?;
        self.loop_body(counter)?;
        self.close_loop(advance)
    }

    /// `init; condition; increment` or `variable = first, last`. Returns the step at which each
    /// iteration after the first starts.
    fn for_header(&mut self) -> Parsed<usize> {
        let assigned = Some(self.peek(0)).filter(|_| self.peek(1).text == "=");
        if self.peek(0).text != ";" {
            self.expression()?;
            if let Some(name) = assigned.filter(|_| self.eat(",")) {
                return self.range_header(self.variable(name)?);
            }
            self.steps.push(Step::Drop);
        }
        self.expect(";")?;
        let test = self.steps.len();
        if self.peek(0).text != ";" {
            self.expression()?;
            self.leave_unless();
        }
        self.expect(";")?;
        let (to_body, advance) = (self.jump(Step::Jump), self.steps.len());
        if self.peek(0).text != ")" {
            self.expression()?;
            self.steps.push(Step::Drop);
        }
        self.steps.push(Step::Jump(test));
        self.patch_jump(to_body);
        Ok(advance)
    }

    /// The rest of `variable = first, last`, with `first` on the stack. The loop counts in a
    /// variable of its own, so its body cannot disturb it.
    fn range_header(&mut self, variable: usize) -> Parsed<usize> {
        let [current, last] = [(); 2].map(|()| self.unnamed_variable());
        self.steps.extend([Step::Store(current), Step::Drop]);
        self.expression()?;
        self.steps.extend([Step::Store(last), Step::Drop]);
        let (to_test, advance) = (self.jump(Step::Jump), self.steps.len());
        self.add_to(current, 1.0);
        self.steps.push(Step::Drop);
        self.patch_jump(to_test);
        let is_in_range = Step::Binary(|current, last| f64::from(current <= last));
        self.steps.extend([Step::Load(current), Step::Load(last), is_in_range]);
        self.leave_unless();
        self.steps.extend([Step::Load(current), Step::Store(variable), Step::Drop]);
        Ok(advance)
    }

    /// Returns the variable that counts the loop's iterations.
    fn open_loop(&mut self, keyword: &str) -> Parsed<usize> {
        self.expect(keyword)?;
        let counter = self.unnamed_variable();
        self.steps.extend([CLEAR, Step::Store(counter)]);
        self.enclosing.push(Enclosing { is_loop: true, ..Enclosing::default() });
        Ok(counter)
    }

    fn loop_body(&mut self, counter: usize) -> Parsed {
        self.steps.push(Step::Iterate(counter));
        self.nested(Nesting::Condition, Self::statement)?;
        let continues = self.enclosing.last_mut().map(|it| std::mem::take(&mut it.continues));
        continues.into_iter().flatten().for_each(|jump| self.patch_jump(jump));
        Ok(())
    }

    /// Takes a condition, and leaves the innermost loop if it is false.
    fn leave_unless(&mut self) {
        let jump = self.jump(Step::JumpUnless);
        if let Some(innermost) = self.enclosing.last_mut() {
            innermost.breaks.push(jump);
        }
    }

    fn close_loop(&mut self, next_iteration: usize) -> Parsed {
        self.steps.push(Step::Jump(next_iteration));
        self.close()
    }

    /// Ends the innermost loop or switch here.
    fn close(&mut self) -> Parsed {
        let breaks = self.enclosing.pop().into_iter().flat_map(|it| it.breaks);
        breaks.for_each(|jump| self.patch_jump(jump));
        Ok(())
    }

    fn break_or_continue(&mut self) -> Parsed {
        let is_break = self.peek(0).text == "break";
        let Some(target) = self.enclosing.iter().rposition(|it| is_break || it.is_loop) else {
            return Err(self.misplaced(if is_break { "a loop or a switch" } else { "a loop" }));
        };
        self.next += 1;
        let jump = self.jump(Step::Jump);
        let Enclosing { breaks, continues, .. } = &mut self.enclosing[target];
        (if is_break { breaks } else { continues }).push(jump);
        self.end_of_statement()
    }

    fn switch(&mut self) -> Parsed {
        self.expect("switch")?;
        self.condition()?;
        let subject = self.unnamed_variable();
        self.steps.extend([Step::Store(subject), Step::Drop, CLEAR]);
        self.enclosing.push(Enclosing::default());
        self.bracketed("{", "}", |parser| parser.cases(subject))?;
        self.eat(";");
        self.close()
    }

    /// Each `case` tests the subject, and jumps to the next test if it differs. The statements
    /// before it jump over its test, which is how a case falls through.
    fn cases(&mut self, subject: usize) -> Parsed {
        if !matches!(self.peek(0).text, "case" | "default" | "}") {
            return Err(self.expected("`case` or `default`"));
        }
        let (mut to_next_test, mut default) = (self.jump(Step::Jump), None);
        while !matches!(self.peek(0).text, "" | "}") {
            if self.eat("case") {
                let fall_through = self.jump(Step::Jump);
                self.patch_jump(to_next_test);
                self.expression()?;
                self.steps.extend([Step::Load(subject), Step::Binary(|a, b| f64::from(a == b))]);
                to_next_test = self.jump(Step::JumpUnless);
                self.patch_jump(fall_through);
                self.expect(":")?;
            } else if self.peek(0).text == "default" {
                if default.replace(self.steps.len()).is_some() {
                    return Err(self.peek(0).error(Problem::SecondDefault));
                }
                self.next += 1;
                self.expect(":")?;
            } else {
                self.statement()?;
            }
        }
        // No test runs after this jump, so it forms no cycle even if it leads backward.
        self.point_jump(to_next_test, default.unwrap_or(self.steps.len()));
        Ok(())
    }

    fn misplaced(&self, place: &'static str) -> FormulaError {
        let token = self.peek(0);
        token.error(Problem::Misplaced { keyword: token.text.to_owned(), place })
    }
}
