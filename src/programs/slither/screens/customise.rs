//! The questions of SLITHER SYMBOLS and SLITHER COLORS.

use super::App;
use super::layout::{LEFT, TOP};
use crate::cp437;
use crate::pc::Canvas;
use crate::pc::editor::LineEditor;
use crate::programs::slither::theme::{
    COLOUR_NAMES, INK_NAMES, Ink, Inks, STANDARD_INKS, STANDARD_SYMBOLS, SYMBOL_NAMES, Symbols, Theme,
    attributes, parse_symbol,
};

const LONGEST_ANSWER: usize = 32;
const STANDARD: &str = "standard";
const VALUE_COLUMN: usize = LEFT + 15;
const PALETTE_COLUMN: usize = 58;

fn label(name: &str) -> String {
    name.replace('-', " ")
}

impl App {
    fn questions_frame(&self, title: &str) -> Canvas {
        self.frame(title, &[("Enter", "Keep it"), ("STANDARD", "Put it back"), ("Esc", "Change nothing")])
    }

    /// Asks at `row` until `parse` accepts the answer, and returns `None` on Esc.
    async fn ask<T>(
        &mut self,
        canvas: &Canvas,
        row: usize,
        question: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Option<T> {
        let mut error = String::new();
        loop {
            let (mut canvas, mut answer) = (canvas.clone(), LineEditor::new(LONGEST_ANSWER));
            let column = canvas.text(row, LEFT, question, self.theme.heading) + 1;
            canvas.text(row + 1, LEFT, &error, self.theme.text);
            if !self.read_text(&canvas, row, column, &mut answer).await {
                return None;
            }
            match parse(answer.text().trim()) {
                Ok(value) => return Some(value),
                Err(cause) => error = format!("No: {cause:.68}."),
            }
        }
    }

    fn restyle(&mut self, symbols: Symbols, inks: &Inks) {
        self.theme = Theme::new(self.display.definition(), symbols, inks);
    }

    pub(super) async fn choose_symbols(&mut self) {
        let (mut symbols, definition) = (self.settings.symbols, self.display.definition().clone());
        let top = self.centred(SYMBOL_NAMES.len() + 4);
        for (index, name) in SYMBOL_NAMES.into_iter().enumerate() {
            let mut canvas = self.questions_frame("Symbols");
            canvas.text(top, LEFT, "Type a character, or its code as in <219>.", self.theme.text);
            for (row, (name, symbol)) in (top + 2..).zip(SYMBOL_NAMES.iter().zip(symbols)) {
                canvas.text(row, LEFT, &label(name), self.theme.text);
                canvas.put(row, VALUE_COLUMN, cp437::to_char(symbol), self.theme.heading);
            }
            let parse = |answer: &str| {
                let text = match answer.to_lowercase().as_str() {
                    "" => format!("<{}>", symbols[index]),
                    STANDARD => format!("<{}>", STANDARD_SYMBOLS[index]),
                    _ => answer.into(),
                };
                let symbol = parse_symbol(&text, &symbols[..index])?;
                let is_usable = answer.is_empty() || definition.can_show(symbol);
                is_usable.then_some(symbol).ok_or_else(|| "this terminal cannot show that".to_owned())
            };
            let row = top + 2 + SYMBOL_NAMES.len() + usize::from(!self.is_short());
            let question = format!("Symbol for the {}?", label(name));
            let Some(symbol) = self.ask(&canvas, row, &question, parse).await else { return };
            symbols[index] = symbol;
        }
        self.settings.symbols = symbols;
        self.restyle(symbols, &self.settings.inks.clone());
        self.save_setting(self.settings.symbols_set()).await;
    }

    pub(super) async fn choose_colours(&mut self) {
        let mut inks = self.settings.inks;
        for (index, name) in INK_NAMES.into_iter().enumerate() {
            let parse = |answer: &str| match answer.to_lowercase().as_str() {
                "" => Ok(inks[index]),
                STANDARD => Ok(STANDARD_INKS[index]),
                _ => Ink::parse(answer, index),
            };
            // The questions keep the standard colours, so that no choice can make them unreadable.
            self.restyle(self.settings.symbols, &STANDARD_INKS);
            let canvas = self.colours_screen(&inks);
            let row = TOP + self.inner_rows() - 2;
            match self.ask(&canvas, row, &format!("Color of the {}?", label(name)), parse).await {
                Some(ink) => inks[index] = ink,
                None => return self.restyle(self.settings.symbols, &self.settings.inks.clone()),
            }
        }
        self.settings.inks = inks;
        self.restyle(self.settings.symbols, &inks);
        self.save_setting(self.settings.colors_set()).await;
    }

    fn colours_screen(&self, inks: &Inks) -> Canvas {
        let (mut canvas, text) = (self.questions_frame("Colors"), self.theme.text);
        canvas.text(TOP + 1, LEFT, "Type a color's name or number. To give it a", text);
        canvas.text(TOP + 2, LEFT, "background of its own: yellow on blue.", text);
        for (row, ((name, ink), attribute)) in
            (TOP + 4..).zip(INK_NAMES.iter().zip(inks).zip(attributes(inks)))
        {
            canvas.text(row, LEFT, &label(name), text);
            canvas.text(row, VALUE_COLUMN, &format!(" {:29}", ink.to_string()), attribute);
        }
        for (code, name) in COLOUR_NAMES.into_iter().enumerate() {
            let column = canvas.text(TOP + 1 + code, PALETTE_COLUMN, "██", code as u8);
            canvas.text(TOP + 1 + code, column, &format!("{code:3} {name}"), text);
        }
        canvas
    }
}
