"""The ways in which people put things, with how often the plan asks for each. Model-written."""

import random
from datetime import date, datetime, time, timedelta

from ..value_types import Context, resolve

OPENINGS = {
    "a plain command": 5,
    "a polite question": 5,
    "says what they need or want": 6,
    "asks for help with it": 3,
    "says what they are trying or planning to do": 2,
    "asks it as a question of fact, or whether it is possible": 3,
    "a sentence about their situation, then the request": 5,
    "the request, then the reason for it": 2,
    "a wish in one sentence, then a request that points back at it": 3,
    "two or three sentences, with any details spread over them": 3,
    "only describes the situation or the problem, which makes the need plain": 2,
    "none of the main words of its name and description": 4,
    "any details first, the request last": 2,
    "a greeting or a lead-in, then the request": 1,
    "a few keywords, lower case": 2,
    "typed in a hurry, with a typo, no punctuation": 1,
    "spoken, with fillers": 1,
    "the slightly wrong grammar of a second language": 2,
    "formal and wordy": 1,
    "a story that mentions a person, place, day or number which is NOT an argument": 2,
}

ANSWERS = {
    "bare values, which only the question explains": 5,
    "a short phrase": 4,
    "a full sentence": 6,
    "a sentence for each value": 2,
    "as a request or a command": 3,
    "as a question or a suggestion": 2,
    "as a preference": 3,
    "hesitates or thinks aloud first": 1,
    "with a reason or a remark": 2,
    "in another order than asked, in other words than the question's": 2,
    "careless typing or grammar": 1,
}

CHANGES = {
    "A offers a result; U wants something else, and": 4,
    "A offers a result; U asks whether there are others, and": 3,
    "A reads the details back; U says no, and": 5,
    "A reports a result or a failure; U has a second thought, and": 3,
}

CLOSINGS = {
    "A gives a result; U asks about a detail of it": 6,
    "A gives a result; U asks two things about it": 2,
    "A gives a result; U asks if it has some feature, without asking for a change": 2,
    "A gives a result; U asks for another, with no new wish": 4,
    "A gives a result; U says that it suits them": 2,
    "A gives a result; U thanks": 3,
    "A gives a result; U thanks, and says that is all": 3,
    "A offers to do more; U declines": 2,
    "A asks if there is more; U says goodbye": 1,
    "A asks something; U calls it off or puts it off": 1,
}

NEAR_MISSES = {
    "the same subject, but an action that nothing here does": 6,
    "the same action, but on a clearly different kind of thing": 5,
    "a question on the same subject that nothing here answers": 3,
    "tells the assistant NOT to do it": 3,
    "asks how it works or what would happen, without wanting it done": 3,
    "asks whether or why it was done earlier": 2,
    "tells of having done it, or of somebody else doing it, and asks for nothing": 2,
    "wants it only if something happens, or again and again, which no argument can say": 2,
    "uses its key words in another sense": 1,
    "a complaint or an opinion about the subject": 1,
    "small talk, or a request with nothing to do with any of this": 2,
}

ANY_VOICE = {"short": 3, "a full sentence": 4, "two sentences": 2, "with names, days or numbers": 4}

NUMBERS = {"in digits": 8, "in words": 8, "implied without a numeral, if it counts people": 1}

SETTINGS = (
    "The users live in large North American cities, and are busy with work.",
    "The users live all over the world, and some are travelling.",
    "The users are of all ages, at home, in cities and small towns of North America.",
    "The users are students, parents and retired people in English-speaking countries.",
)

_DAYS = {
    **{"today": 3, "later today": 1, "tomorrow": 3, "the day after tomorrow": 2},
    **{"{weekday}": 2, "this {weekday}": 3, "next {weekday}": 3, "{weekday} next week": 2},
    **{"{weekday} this week": 1, "the {nth}": 4, "the {nth} of this month": 3},
    **{"{month} {nth}": 4, "{month} {day}": 1, "the {nth} of {month}": 3, "{day} {month}": 1},
    **{"{weekday} the {nth}": 1, "in {ahead} days": 1},
}
_CLOCKS = {
    **{"{hour} {half}": 4, "{hour}:{minute} {half}": 6, "{hour}:{minute}{half}": 1},
    **{"{hour}:{minute} in the {part}": 3, "{hour} in the {part}": 2, "{hour}:{minute}": 2},
    **{"{hour} o'clock in the {part}": 2, "{word} {half}": 2, "{word} in the {part}": 1},
    **{"half past {hour} in the {part}": 2, "quarter past {hour} in the {part}": 1},
    **{"quarter to {hour} in the {part}": 1, "in the {part} at {hour}:{minute}": 2},
    **{"{full}:{minute}": 2, "{word} thirty": 1, "noon": 1},
}
_HOURS = "twelve one two three four five six seven eight nine ten eleven"


def pick(rng: random.Random, weights: dict[str, int]) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def some_days(rng: random.Random, today: date, count: int) -> list[tuple[date, str]]:
    """Different days to come, earliest first, with words that the value types read as each."""
    context = Context(now=datetime.combine(today, time(9)), timezone="UTC", prefer="future")
    days: dict[date, str] = {}
    while len(days) < count:
        ahead = rng.randint(2, 20)
        day = today + timedelta(days=ahead)
        suffix = {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10 * (day.day // 10 != 1), "th")
        form = pick(rng, _DAYS)
        words = form.format(
            weekday=f"{day:%A}",
            month=f"{day:%B}",
            day=day.day,
            nth=f"{day.day}{suffix}",
            ahead=ahead,
        )
        try:
            value = resolve("date", words, context)
        except ValueError:  # the 31st of a short month
            continue
        if value > today or (value == today and "{" not in form):
            days.setdefault(value, words)
    return sorted(days.items())


def some_clock(rng: random.Random) -> str:
    """Words for a time of day."""
    full = rng.choice([8, 9, 10, 11, *range(13, 21)])
    return pick(rng, _CLOCKS).format(
        full=full,
        hour=full % 12,
        word=_HOURS.split()[full % 12],
        minute=rng.choice(["00", "15", "30", "30", "45"]),
        half="am" if full < 12 else "pm",
        part="morning" if full < 12 else "afternoon" if full < 17 else "evening",
    )
