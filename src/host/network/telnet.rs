//! The telnet protocol (RFC 854), reduced to a filter: nothing ever waits for an answer.

const IAC: u8 = 255;
const DONT: u8 = 254;
const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SUBNEGOTIATION: u8 = 250;
const SUBNEGOTIATION_END: u8 = 240;

const ECHO: u8 = 1;
const SUPPRESS_GO_AHEAD: u8 = 3;

/// Break, Interrupt Process, Abort Output, Are You There, Erase Character and Erase Line, as keys.
const FUNCTION_KEYS: [(u8, u8); 6] =
    [(243, 0x03), (244, 0x03), (245, 0x0F), (246, 0x14), (247, 0x7F), (248, 0x15)];

/// What the answering side says first. It puts a client into character mode.
pub const GREETING: [u8; 6] = [IAC, WILL, ECHO, IAC, WILL, SUPPRESS_GO_AHEAD];

/// No Operation, which a client does not show.
pub const PROBE: [u8; 2] = [IAC, 241];

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Data,
    Command,
    Option(u8),
    Subnegotiation,
    SubnegotiationCommand,
}

#[derive(Default)]
pub struct Telnet {
    state: State,
    /// The replies that agreed to an option. To agree twice could start a loop.
    agreed: Vec<[u8; 2]>,
    is_answering: bool,
    /// The far end has negotiated, so it is no bare socket.
    pub is_spoken: bool,
}

impl Telnet {
    /// The side that has sent [`GREETING`]. The default is the side that dialled.
    pub fn answering() -> Self {
        Self { agreed: vec![[WILL, ECHO], [WILL, SUPPRESS_GO_AHEAD]], is_answering: true, ..Self::default() }
    }

    /// The data among `bytes`. What the protocol has to say back is added to `replies`.
    pub fn decode(&mut self, bytes: &[u8], replies: &mut Vec<u8>) -> Vec<u8> {
        let mut data = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            self.state = match (self.state, byte) {
                (State::Data, IAC) => State::Command,
                (State::Data, _) | (State::Command, IAC) => {
                    data.push(byte);
                    State::Data
                }
                (State::Command, WILL..=DONT) => State::Option(byte),
                (State::Command, SUBNEGOTIATION) => State::Subnegotiation,
                (State::Command, _) => {
                    let function = FUNCTION_KEYS.iter().find(|(code, _)| self.is_answering && *code == byte);
                    data.extend(function.map(|(_, key)| key));
                    State::Data
                }
                (State::Option(verb), option) => {
                    self.is_spoken = true;
                    replies.extend(self.reply(verb, option).into_iter().flat_map(|verb| [IAC, verb, option]));
                    State::Data
                }
                (State::Subnegotiation, IAC) => State::SubnegotiationCommand,
                (State::SubnegotiationCommand, SUBNEGOTIATION_END) => State::Data,
                (State::Subnegotiation | State::SubnegotiationCommand, _) => State::Subnegotiation,
            };
        }
        data
    }

    fn reply(&mut self, verb: u8, option: u8) -> Option<u8> {
        let (yes, no, may_echo) = match verb {
            DO => (WILL, WONT, self.is_answering),
            WILL => (DO, DONT, !self.is_answering),
            _ => return None,
        };
        if option != SUPPRESS_GO_AHEAD && !(option == ECHO && may_echo) {
            return Some(no);
        }
        let is_news = !self.agreed.contains(&[yes, option]);
        self.agreed.extend(is_news.then_some([yes, option]));
        is_news.then_some(yes)
    }
}

/// Adds `data` to `wire`, with each FF doubled.
pub fn encode(data: &[u8], wire: &mut Vec<u8>) {
    for piece in data.split_inclusive(|&byte| byte == IAC) {
        wire.extend(piece);
        wire.extend(piece.last().filter(|&&byte| byte == IAC));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pc::Random;

    fn decode_in_pieces(mut telnet: Telnet, bytes: &[u8], size: usize) -> (Vec<u8>, Vec<u8>) {
        let mut replies = Vec::new();
        (bytes.chunks(size).flat_map(|piece| telnet.decode(piece, &mut replies)).collect(), replies)
    }

    #[test]
    fn a_client_is_refused_all_but_character_mode_however_its_packets_are_cut() {
        let bytes =
            b"a\xFF\xFD\x01\xFF\xFB\x1Fb\xFF\xFA\x1F\0\xFF\xFF\0\x18\xFF\xF0\xFF\xFF\xFF\xFD\x18\xFF\xF4";
        for size in 1..=bytes.len() {
            let (data, replies) = decode_in_pieces(Telnet::answering(), bytes, size);
            assert_eq!((&data[..], &replies[..]), (&b"ab\xFF\x03"[..], &b"\xFF\xFE\x1F\xFF\xFC\x18"[..]));
        }
    }

    #[test]
    fn two_of_our_own_ends_fall_silent() {
        let (_, replies) = decode_in_pieces(Telnet::default(), &GREETING, 1);
        assert_eq!(replies, [IAC, DO, ECHO, IAC, DO, SUPPRESS_GO_AHEAD]);
        assert_eq!(decode_in_pieces(Telnet::answering(), &replies, 1), (Vec::new(), Vec::new()));
    }

    #[test]
    fn any_data_survives_and_any_noise_is_answered_with_no_more_than_itself() {
        let mut random = Random::new(1);
        for _ in 0..500 {
            let bytes: Vec<u8> = (0..random.below(200)).map(|_| random.between(235, 262) as u8).collect();
            let mut wire = Vec::new();
            encode(&bytes, &mut wire);
            assert_eq!(decode_in_pieces(Telnet::answering(), &wire, 7), (bytes.clone(), Vec::new()));
            let (data, replies) = decode_in_pieces(Telnet::answering(), &bytes, 7);
            assert!(data.len() + replies.len() <= bytes.len());
        }
    }
}
