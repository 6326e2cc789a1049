//! Finds the escape sequences in a stream of bytes.

use serde::{Deserialize, Serialize};

const ESCAPE: u8 = 0x1B;
/// Later parameters of one sequence are dropped.
const MAX_PARAMETERS: usize = 255;

/// What [`Parser`] finds in a stream of bytes.
#[derive(Debug, PartialEq)]
pub enum Token {
    Byte(u8),
    /// `ESC` and one final byte, after any intermediate bytes, of which the last is given.
    Escape {
        intermediate: Option<u8>,
        command: u8,
    },
    /// `ESC [`. `marker` is a private or intermediate byte, such as the `?` of `ESC[?7h`.
    Control {
        marker: Option<u8>,
        parameters: Vec<u16>,
        command: u8,
    },
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum State {
    #[default]
    Text,
    Escape,
    Control,
    /// Inside the quotes of a key reassignment, which this byte closes.
    Quoted(u8),
    /// A command string, such as a window title, which a bell or the next escape ends.
    CommandString,
}

/// Splits a stream into text and whole escape sequences, however it is cut up on the way.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Parser {
    state: State,
    marker: Option<u8>,
    parameters: Vec<u16>,
}

impl Parser {
    /// Whether `byte` would be no part of a sequence.
    pub fn is_text(&self, byte: u8) -> bool {
        matches!(self.state, State::Text) && byte != ESCAPE
    }

    pub fn feed(&mut self, byte: u8) -> Option<Token> {
        match (self.state, byte) {
            (_, ESCAPE) => *self = Self { state: State::Escape, ..Self::default() },
            (State::Text, _) => return Some(Token::Byte(byte)),
            // A sequence that is never closed must not swallow the rest of the file.
            (State::Quoted(_) | State::CommandString, b'\r' | b'\n')
            | (State::Escape | State::Control, 0x80..) => {
                self.state = State::Text;
                return Some(Token::Byte(byte));
            }
            (State::Quoted(quote), _) if byte == quote => self.state = State::Control,
            (State::CommandString, 0x07) | (_, 0x18) => self.state = State::Text,
            (State::Quoted(_) | State::CommandString, _) | (_, 0x7F) => {}
            (_, ..b' ') => return Some(Token::Byte(byte)),
            (State::Escape, b'[') if self.marker.is_none() => {
                self.state = State::Control;
                self.parameters = vec![0];
            }
            (State::Escape, b']' | b'P' | b'X' | b'^' | b'_') if self.marker.is_none() => {
                self.state = State::CommandString
            }
            (State::Escape, b' '..=b'/') => self.marker = Some(byte),
            (State::Escape, command) => {
                self.state = State::Text;
                return Some(Token::Escape { intermediate: self.marker, command });
            }
            (State::Control, b'0'..=b'9') => {
                if let Some(last) = self.parameters.last_mut() {
                    *last = last.saturating_mul(10).saturating_add(u16::from(byte - b'0'));
                }
            }
            (State::Control, b';') => {
                self.parameters.truncate(MAX_PARAMETERS);
                self.parameters.push(0);
            }
            // After a digit a quote is an intermediate byte; at the start of a parameter it opens a string.
            (State::Control, b'"' | b'\'') if self.parameters.last() == Some(&0) => {
                self.state = State::Quoted(byte)
            }
            (State::Control, ..b'@') => self.marker = Some(byte),
            (State::Control, command) => {
                self.state = State::Text;
                let mut parameters = std::mem::take(&mut self.parameters);
                // A parser from a saved state may have lost its first parameter.
                parameters.resize(parameters.len().max(1), 0);
                return Some(Token::Control { marker: self.marker, parameters, command });
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_control_sequence_has_a_parameter_whatever_state_was_loaded() {
        let mut parser = Parser { state: State::Control, ..Parser::default() };
        let expected = Token::Control { marker: None, parameters: vec![0], command: b'h' };
        assert_eq!(parser.feed(b'h'), Some(expected));
    }
}
