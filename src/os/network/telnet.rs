//! The telnet protocol (RFC 854), reduced to a filter: nothing ever waits for an answer.
//!
//! Options are negotiated as in RFC 1143. We never ask to disable one, and ask to enable one only in the
//! greeting. An offered option counts as enabled. It differs from an agreed one only in that a refusal gets
//! no reply.

use std::collections::BTreeMap;

const IAC: u8 = 255;
const DONT: u8 = 254;
const DO: u8 = 253;
const WONT: u8 = 252;
const WILL: u8 = 251;
const SUBNEGOTIATION: u8 = 250;
const DATA_MARK: u8 = 242;
const SUBNEGOTIATION_END: u8 = 240;

const BINARY: u8 = 0;
const ECHO: u8 = 1;
const SUPPRESS_GO_AHEAD: u8 = 3;
/// How RFC 1572 gives a user's name: NEW-ENVIRON, IS, VAR, the variable, VALUE.
const USER_IS: &[u8] = b"\x27\x00\x00USER\x01";
const MAX_SUBNEGOTIATION: usize = 100;

/// Break, Interrupt Process, Abort Output, Are You There, Erase Character and Erase Line, as keys.
const FUNCTION_KEYS: [(u8, u8); 6] =
    [(243, 0x03), (244, 0x03), (245, 0x0F), (246, 0x14), (247, 0x7F), (248, 0x15)];

/// What the answering side says first. It puts a client into character mode.
pub const GREETING: [u8; 6] = [IAC, WILL, ECHO, IAC, WILL, SUPPRESS_GO_AHEAD];

/// Sent after the greeting if all 256 byte values must pass unchanged.
pub const BINARY_OFFER: [u8; 6] = [IAC, WILL, BINARY, IAC, DO, BINARY];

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

#[derive(Clone, Copy, PartialEq)]
enum Agreement {
    Offered,
    Agreed,
}

#[derive(Default)]
pub struct Telnet {
    state: State,
    /// The enabled options, keyed by our verb: WILL for this end, DO for the peer.
    options: BTreeMap<(u8, u8), Agreement>,
    /// The peer has sent urgent data. Data is discarded up to its Data Mark, but commands are not.
    pub is_synching: bool,
    is_answering: bool,
    /// The peer has negotiated an option, so it is a telnet client and not a raw socket.
    pub has_negotiated: bool,
    allows_binary: bool,
    subnegotiation: Vec<u8>,
    /// The name from a [`user_name_message`], until it is taken.
    pub user: Option<Vec<u8>>,
}

impl Telnet {
    /// The side that has sent [`GREETING`]. The default is the side that dialled.
    pub fn answering() -> Self {
        let options = [ECHO, SUPPRESS_GO_AHEAD].map(|option| ((WILL, option), Agreement::Offered)).into();
        Self { options, is_answering: true, ..Self::default() }
    }

    /// The side that has also sent [`BINARY_OFFER`].
    pub fn answering_in_binary() -> Self {
        let mut telnet = Self::already_negotiated();
        telnet.options.extend([WILL, DO].map(|verb| ((verb, BINARY), Agreement::Offered)));
        telnet
    }

    /// The answering side of a call that a BBS has already negotiated.
    pub fn already_negotiated() -> Self {
        Self { allows_binary: true, ..Self::answering() }
    }

    /// Whether a caller's Return comes as CR LF or CR NUL.
    pub fn pads_return(&self) -> bool {
        self.is_answering && self.options.get(&(DO, BINARY)) != Some(&Agreement::Agreed)
    }

    /// Whether a caller has told us not to echo, since its own terminal does.
    pub fn echoes_itself(&self) -> bool {
        self.is_answering && !self.options.contains_key(&(WILL, ECHO))
    }

    /// Returns the data in `bytes`, and appends the protocol's responses to `replies`.
    pub fn decode(&mut self, bytes: &[u8], replies: &mut Vec<u8>) -> Vec<u8> {
        let mut data = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            self.state = match (self.state, byte) {
                (State::Data, IAC) => State::Command,
                (State::Data, _) | (State::Command, IAC) => {
                    if !self.is_synching {
                        data.push(byte);
                    }
                    State::Data
                }
                (State::Command, DATA_MARK) => {
                    self.is_synching = false;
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
                    self.has_negotiated = true;
                    replies.extend(self.reply(verb, option).into_iter().flat_map(|verb| [IAC, verb, option]));
                    State::Data
                }
                (State::Subnegotiation, IAC) => State::SubnegotiationCommand,
                (State::SubnegotiationCommand, SUBNEGOTIATION_END) => {
                    if let Some(name) = std::mem::take(&mut self.subnegotiation).strip_prefix(USER_IS) {
                        self.user = Some(name.into());
                    }
                    State::Data
                }
                (State::Subnegotiation | State::SubnegotiationCommand, _) => {
                    self.subnegotiation.push(byte);
                    self.subnegotiation.truncate(MAX_SUBNEGOTIATION);
                    State::Subnegotiation
                }
            };
        }
        data
    }

    fn reply(&mut self, verb: u8, option: u8) -> Option<u8> {
        let (yes, no, may_echo) = match verb {
            DO | DONT => (WILL, WONT, self.is_answering),
            _ => (DO, DONT, !self.is_answering),
        };
        // Only a change of state gets a reply, and a response to our offer never does. This prevents loops.
        if matches!(verb, DONT | WONT) {
            return (self.options.remove(&(yes, option)) == Some(Agreement::Agreed)).then_some(no);
        }
        let is_allowed = match option {
            ECHO => may_echo,
            BINARY => self.allows_binary,
            _ => option == SUPPRESS_GO_AHEAD,
        };
        if !is_allowed {
            return Some(no);
        }
        self.options.insert((yes, option), Agreement::Agreed).is_none().then_some(yes)
    }
}

/// The subnegotiation that a door sends first, unrequested, to name its caller.
pub fn user_name_message(name: &[u8]) -> Vec<u8> {
    let mut wire = [&[IAC, SUBNEGOTIATION], USER_IS].concat();
    encode(name, &mut wire);
    wire.extend([IAC, SUBNEGOTIATION_END]);
    wire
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
    fn an_option_goes_off_and_on_again_with_one_answer_to_each_change() {
        let refused = [(DONT, None, true), (DONT, None, true), (DO, Some(WILL), false), (DO, None, false)];
        let accepted =
            [(DO, None, false), (DONT, Some(WONT), true), (DONT, None, true), (DO, Some(WILL), false)];
        for steps in [refused, accepted] {
            let mut telnet = Telnet::answering();
            for (verb, reply, echoes_itself) in steps {
                assert_eq!((telnet.reply(verb, ECHO), telnet.echoes_itself()), (reply, echoes_itself));
            }
        }
        let mut dialler = Telnet::default();
        let replies = [WONT, WILL, WONT, WONT, WILL].map(|verb| dialler.reply(verb, ECHO));
        assert_eq!(replies, [None, Some(DO), Some(DONT), None, Some(DO)]);
    }

    #[test]
    fn a_synch_drops_data_up_to_its_mark_but_keeps_commands() {
        let telnet = Telnet { is_synching: true, ..Telnet::answering() };
        assert_eq!(decode_in_pieces(telnet, b"old\xFF\xF4er\xFF\xF2new", 1).0, b"\x03new");
    }

    #[test]
    fn negotiation_between_two_b800s_terminates() {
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
