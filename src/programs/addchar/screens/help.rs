//! Each screen's title, its keys, and what F1 says about it.

pub struct HelpTopic {
    pub title: &'static str,
    pub keys: &'static str,
    pub text: &'static str,
}

const PICKING: &str = "↑↓ Move   Return Select   Esc Back";

pub static SETTING: HelpTopic = HelpTopic {
    title: "Select a setting",
    keys: "↑↓ Move   Return Select   Esc Quit",
    text: "The setting is the world that you play in. It decides which races, classes, proficiencies and \
        weapons exist, and how scores are usually rolled.\n\n\
        On every screen F2 goes a step back and loses nothing, and F10 goes to the menu. In any list, type \
        the first letters of an entry to find it.",
};

pub static MENU: HelpTopic = HelpTopic {
    title: "Main menu",
    keys: PICKING,
    text: "A player rolls first, and may then take only a race and class for which the scores are good \
        enough.\n\n\
        The DM names race and class first. Rolled scores that fall short bring a warning and are then \
        raised; typed ones are taken as they are.\n\n\
        Raising loads a saved character and gives it a new total of experience.",
};

pub static METHOD: HelpTopic = HelpTopic {
    title: "Select a rolling method",
    keys: PICKING,
    text: "Return rolls the dice by the method under the bar. The chart shows how often each result \
        comes up.\n\n\
        Below the books' methods you can type in scores that you already have, set up a method of your \
        own, or load one that you have saved.",
};

pub static OWN_METHOD: HelpTopic = HelpTopic {
    title: "Set up your own method",
    keys: "↑↓ Move   ←→ or digits Change   S Save   L Load   Return Roll   Esc Back",
    text: "The right-hand column holds this world's standard, to compare with. The chart follows every \
        change.\n\n\
        A die is first thrown as often as you ask, and its best throw counts. If that is low enough it is \
        rerolled, and what is still too low is raised. The best dice of a roll make a value, and the best \
        values go to the attributes.\n\n\
        No attribute goes above 25.",
};

pub static TYPING: HelpTopic = HelpTopic {
    title: "Enter the attributes",
    keys: "Type a score   Return Next   ↑↓ Move   Esc Back",
    text: "Type each score, from 3 to 25, and press Return. Write a warrior's exceptional Strength as \
        18(72) or 18(00); for a plain 18 the program rolls it.\n\n\
        A player types the scores as rolled: race and class must allow them, and the race then adjusts \
        them. The DM's scores are final, and no limit is enforced.",
};

pub static ROLLED: HelpTopic = HelpTopic {
    title: "The dice have fallen",
    keys: "Return Accept   R Roll again   F2 Back",
    text: "This method gives the values to the attributes in the order in which they were rolled.\n\n\
        Return or Esc accepts them, and R rolls a new set.",
};

pub static ASSIGNING: HelpTopic = HelpTopic {
    title: "Assign the values",
    keys: "Arrows Move   Return Select   A Assign the rest   R Roll again   Esc Done",
    text: "Select a value on the left with Return, then the attribute that is to get it. Selecting another \
        value instead takes that one.\n\n\
        With no value selected, Return on an attribute frees the value that it got last.\n\n\
        A places all that are left, R rolls a new set, and Esc goes on once all are placed.",
};

pub static MOVING: HelpTopic = HelpTopic {
    title: "Move points",
    keys: "↑↓ Move   Return Take a point, then give it   Esc Done",
    text: "Press Return on the attribute that is to lose a point, then on the one that is to gain it. The \
        method limits how far each may move.\n\n\
        Esc goes on.",
};

pub static RACE: HelpTopic = HelpTopic {
    title: "Select a race",
    keys: PICKING,
    text: "A race adjusts some scores, and limits the classes and levels that can be reached. The panel \
        shows the scores as they would be.\n\n\
        A race marked x is closed to these scores; put the bar on it to read why.",
};

pub static CLASSES: HelpTopic = HelpTopic {
    title: "Select classes",
    keys: "↑↓ Move   Return Select or deselect   Esc Done",
    text: "Return selects a class, and on a selected class takes it back. Most races other than humans may \
        follow two or three classes at once, and share their experience among them.\n\n\
        A class marked x is closed; put the bar on it to read why. Press Esc when you have what you want.",
};

pub static ALIGNMENT: HelpTopic = HelpTopic {
    title: "Select an alignment",
    keys: PICKING,
    text: "Alignment is the character's outlook: law against chaos, good against evil.\n\n\
        Only those alignments are open that every one of the classes allows.",
};

pub static WEAPONS: HelpTopic = HelpTopic {
    title: "Select weapon proficiencies",
    keys: "↑↓ PgUp PgDn Move   Return Select   Space Unselect   Esc Done",
    text: "Return makes you proficient (√). A second Return specializes (*) if your class may and the slots \
        suffice; the next releases the weapon.\n\n\
        Groups, at the end of the list, teach several weapons for two or three slots. A class that knows \
        all weapons from the start can only specialize.\n\n\
        Slots that you leave are offered again at the next level.",
};

pub static PROFICIENCIES: HelpTopic = HelpTopic {
    title: "Select non-weapon proficiencies",
    keys: "↑↓ PgUp PgDn Move   Return Select   Space Unselect   Esc Done",
    text: "Return takes a proficiency. Each further Return spends one more slot for +1 on its check; with \
        no slot left, it is released. Space releases it at once.\n\n\
        One from outside your classes' groups costs a slot more. A check succeeds when a d20 shows no more \
        than its number.\n\n\
        Slots that you leave are offered again at the next level.",
};

pub static SKILLS: HelpTopic = HelpTopic {
    title: "Distribute thieving skill points",
    keys: "↑↓ Move   Return Add 5 points   Space Take 5 back   Esc Done",
    text: "Return puts 5 points into a skill. Once all are spent, Return picks the skill to take 5 from, and \
        a second Return the skill to give them to.\n\n\
        The base includes race and Dexterity, and assumes leather armor. Points take no skill above 95%.",
};

pub static NAME: HelpTopic = HelpTopic {
    title: "Name the character",
    keys: "Type a name   ↑↓ Male or female   Tab Suggest a name   Return Done   Esc Back",
    text: "Type a name, or let Tab make one up. F3 makes up one that suits the race.\n\n\
        Sex changes only height and weight, which are rolled along with age and money. All four can be \
        edited in the saved file.",
};

pub static SHEET: HelpTopic = HelpTopic {
    title: "Character sheet",
    keys: "↑↓ Scroll  F3 Equipment  F4 Spells  F5 Powers  F6 HTML  Return Save  Esc Back",
    text: "This is the text that will be saved. PgUp and PgDn turn its pages.\n\n\
        F3 opens the shop, F4 the spells and F5 the psionic powers. F6 writes the sheet as one page for a \
        browser and a printer.\n\n\
        You may edit the file. Change the scores under Attributes, raise the character with the same \
        experience, and all that follows from them is worked out again. Hit points, languages and whatever \
        you write under Notes stay as you set them.",
};

pub static SHOP: HelpTopic = HelpTopic {
    title: "Equipment",
    keys: "←→ Shelf  Return Buy  Space Sell  +/- Magic  F3 Usual kit  F4 Find  Esc Done",
    text: "Return buys one, and Space sells one for what it cost. An armor or a shield is worn at once, and the \
        old one is traded in.\n\n\
        F3 buys what the class usually carries, as far as money and Strength go. F4 takes one without paying, as \
        loot or a gift.\n\n\
        + and - change the magical bonus of an armor, shield, weapon, ring or cloak.\n\n\
        What is marked x is too expensive, or not for this race and class.",
};

pub static SPELLS: HelpTopic = HelpTopic {
    title: "Select spells",
    keys: "←→ Level or class   Return Prepare   Space Release   F3 Fill all   Esc Done",
    text: "Return fills a slot with a spell, and may do so several times. Space frees one slot.\n\n\
        With no slot left, a wizard still writes the spell in the book (·), up to the number that \
        Intelligence allows. A specialist's extra slot takes only a spell of the school.\n\n\
        A spell marked x lies outside the class's schools or spheres. On Athas, a priest's first elemental \
        spell settles the element. F3 fills every free slot by chance.",
};

pub static POWERS: HelpTopic = HelpTopic {
    title: "Select psionic powers",
    keys: "←→ Discipline   Return Select or release   F3 Fill all   Esc Done",
    text: "The level sets how many sciences, devotions and defense modes are known, and from how many \
        disciplines. The defense modes have the last page, and count for no discipline.\n\n\
        A power works when a d20 shows no more than its score. Its cost is in strength points: to begin, and \
        then to keep it up.\n\n\
        F3 chooses all that are left by chance.",
};

pub static SAVING: HelpTopic = HelpTopic {
    title: "Save",
    keys: "Type a file name   Return Save   Esc Back",
    text: "Accept the name that is offered, or type another. Characters get the extension .CHR, pages .HTM \
        and methods .MTH, unless you give one.\n\n\
        You are asked before another character or method is replaced. Other files never are.",
};

pub static LOADING: HelpTopic = HelpTopic {
    title: "Load",
    keys: "Type a file name, or ↑↓ Choose one   Return Load   Esc Back",
    text: "Type the name of a file, or choose one of those in the current folder.\n\n\
        A character can be raised only in the world that it comes from.",
};

pub static EXPERIENCE: HelpTopic = HelpTopic {
    title: "Raise level",
    keys: "Type the new total, or +points gained   Return Raise   Esc Back",
    text: "Type the new total of experience points, or a plus sign and the points just earned. Several \
        classes share the total evenly.\n\n\
        New hit points are rolled, and you are asked about any new slots and skill points. With the same \
        total, the sheet is only worked out again.",
};
