"""Words and phrases from which training makes rows up. They are model-written.

In a pattern, ``{}`` is the request, and ``{noun}``, ``{verb}``, ``{verbed}`` and ``{adjective}``
are words that the training rows lack. ``{ing}`` and ``{ed}`` are a command with that ending on its
verb, ``{object}`` is one without its verb, and ``{done}`` is that verb's participle.
No parse reads these lists.
"""

import re
from dataclasses import dataclass

Group = tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Wordings:
    """Those of one language.

    opposites: Pairs of groups. A group's words mean about the same, as do those of ``verbs``.
    synonyms: Groups of verbs, each of which can stand for any other in a command.
    requests: Patterns that ask for just what their command does.
    politeness: What may stand before a command. no_commands: Words that none begins with.
    particles: Words that make another verb of the one before them.
    fillers: Words that people leave out when they type keywords.
    """

    joiners: Group = (",", ".", ";")
    opposites: tuple[tuple[Group, Group], ...] = ()
    nouns: Group = ()
    verbs: tuple[Group, ...] = ()
    synonyms: tuple[Group, ...] = ()
    adjectives: Group = ()
    requests: Group = ()
    politeness: Group = ()
    no_commands: Group = ()
    negated: Group = ()
    questions: Group = ()
    clauses: Group = ()
    lead_ins: Group = ()
    handovers: Group = (".", ",")
    sign_offs: Group = ()
    fillers: Group = ()
    particles: Group = ()
    hesitations: Group = ()


def _words(text: str) -> Group:
    return tuple(text.split())


def _phrases(text: str) -> Group:
    return tuple(" ".join(phrase.split()) for phrase in text.split("|"))


def _groups(text: str) -> tuple[Group, ...]:
    return tuple(tuple(group.split("/")) for group in text.split())


def _opposites(text: str) -> tuple[tuple[Group, Group], ...]:
    pairs = (_groups(pair.replace(":", " ")) for pair in text.split())
    return tuple((first, second) for first, second in pairs)


_ENGLISH = Wordings(
    joiners=_phrases(
        "and | and | and then | and also | , then | , and | . also | ; | . then | ? and"
    ),
    opposites=_opposites(
        """on:off up:down in:out more/greater:fewer/less most:least/fewest
        over/above:under/below before:after earliest:latest earlier:later first:last
        top:bottom highest:lowest high:low higher:lower largest/biggest:smallest
        large/big:small longest:shortest longer:shorter best:worst cheapest:priciest
        cheap:expensive nearest/closest:farthest fastest:slowest faster:slower louder:quieter
        brighter:dimmer warmer/hotter:cooler/colder oldest:newest/youngest
        maximum/max:minimum/min increase/raise:decrease/reduce/lower open:close/shut
        opened:closed start/begin:stop/end enable/activate:disable/deactivate lock:unlock
        mute:unmute block:unblock freeze:unfreeze subscribe:unsubscribe follow:unfollow
        install:uninstall connect:disconnect assign:unassign archive:unarchive
        add/create:remove/delete/cancel book/reserve:cancel accept/approve:decline/reject
        allow:deny buy:sell send:receive sent:received deposit:withdraw upload:download
        import:export arrive:depart arriving:departing show:hide play/resume:pause
        next:previous forward:backward left:right north:south east:west inside:outside
        include:exclude including:excluding public:private read:unread paid:unpaid
        active:inactive online:offline join:leave win:lose ascending:descending always:never"""
    ),
    nouns=_words(
        """invoice receipt budget salary mortgage refund discount coupon warranty contract
        permit passport visa licence policy deadline milestone roadmap agenda draft
        attachment photo video podcast album lyrics recipe ingredient menu dessert garden
        kitchen garage roof window ladder engine battery charger printer router keyboard
        camera sensor thermostat password username avatar signature certificate backup
        database server spreadsheet slide chart summary transcript footnote chapter novel
        poem essay lecture exam grade diploma homework teacher doctor dentist lawyer plumber
        landlord neighbour customer supplier sponsor volunteer reviewer manager intern
        visitor patient vaccine allergy diet workout marathon bicycle scooter truck ferry
        airport luggage hotel museum stadium theatre library harbour bridge tunnel mountain
        volcano desert island river forest planet comet storm earthquake election parliament
        treaty tax tariff pension stock dividend auction lottery donation subscription
        membership voucher parcel shipment warehouse inventory barcode colour weight height
        width depth volume speed distance altitude temperature pressure score rank rating
        vote version revision history origin purpose reason status category language currency
        duration frequency capacity quota estimate forecast average percentage trend risk
        penalty reward badge emoji nickname birthday holiday wedding funeral party concert
        festival puppy kitten horse parrot furniture carpet pillow jacket umbrella wallet
        necklace guitar piano puzzle riddle joke rumour secret dependency link template
        plugin widget folder shortcut bookmark alert survey poll complaint apology"""
    ),
    verbs=_groups(
        """delete/remove/erase/wipe/purge/discard/drop/scrap/cancel/clear create/add/make/insert
        edit/change/modify/update/alter/adjust/set/move rename/relabel copy/duplicate/clone
        merge/combine split/divide archive/shelve restore/recover/undo/revert/reopen
        send/email/mail/forward/text/message share/publish/post print/export/download/save
        upload/import approve/accept/confirm reject/decline/deny block/ban/mute/silence
        lock/freeze/secure translate summarize/explain/describe compare/contrast
        sort/rank/order verify/validate/test/audit/check fix/repair/mend/resolve
        assign/delegate/transfer escalate/prioritize buy/purchase/order/book/reserve
        sell/auction pay/refund/reimburse sign/stamp paint/colour/decorate wash/clean
        cook/bake/boil measure/weigh draw/sketch/plot record/film subscribe/follow/watch
        pin/star/flag/bookmark hide/conceal encrypt/protect install/deploy
        restart/reboot/reset postpone/delay/snooze/reschedule invite/recruit
        rate/review/grade predict/estimate/forecast donate/lend/borrow insure renew/extend
        close/shut/finish/complete/end upgrade/downgrade sync/back ship/deliver scan/fax"""
    ),
    synonyms=tuple(
        tuple(verb.replace("_", " ") for verb in group)
        for group in _groups(
            """delete/remove/erase/drop/discard/scrap/get_rid_of/trash/wipe/take_out
            cancel/call_off/scrap/drop/abort/axe/ditch/nix/kill
            create/make/add/set_up/put_in/enter/log/register/generate
            schedule/arrange/plan/organize/set_up/book/pencil_in/line_up/slot_in/block_out
            book/reserve/arrange/secure buy/purchase/order/get_me
            move/shift/reschedule/bump/push/switch/slide change/modify/alter/adjust/update/edit
            show/display/list/pull_up/bring_up/give_me/let_me_see/read_out/fetch/view/retrieve
            find/search_for/look_for/look_up/locate/get/dig_up/track_down/hunt_for
            mark/flag/label start/begin/launch/kick_off stop/end/halt/terminate
            finish/complete/wrap_up/close_out play/put_on/queue_up call/phone/ring/dial
            send/shoot/fire_off/dispatch increase/raise/boost/turn_up
            decrease/reduce/lower/turn_down enable/activate/switch_on/turn_on
            disable/deactivate/switch_off/turn_off turn/switch/flip check/verify/confirm
            calculate/compute/work_out remind/nudge/ping/prompt"""
        )
    ),
    requests=_phrases(
        """can you {} | could you please {} | would you {} | kindly {} | go ahead and {} |
        I need you to {} | I want you to {} | I 'd like you to {} | I 'd like to {} | let 's {} |
        would you mind {ing} | do you mind {ing} | how about {ing} | any chance you can {} |
        is there a way you could {} | do me a favour and {} | be sure to {} | make sure to {} |
        make sure you {} | do n't forget to {} | can I get you to {} | can we {} | you can {} |
        it would be great if you could {} | I was hoping you could {} | why do n't you {} |
        I 'd appreciate it if you would {} | would you be able to {} | feel free to {} |
        I was wondering if you could {} | time to {} | now {} | quickly {} | pls {} | also {} |
        would you be so kind as to {} | I 'm asking you to {} | we should {} | better {} |
        I 've decided to {} | help me {} | I wanna {} | I need {object} {done} |
        get {object} {done} | {} right away | {} , will you | {} for me"""
    ),
    adjectives=_words(
        """overdue expired pending archived hidden private public shared locked broken damaged
        stolen missing duplicate empty anonymous confidential encrypted verified approved
        rejected starred popular trending foreign local organic vegan wooden purple striped
        waterproof wireless portable refundable taxable optional mandatory temporary
        permanent seasonal weekly annual recurring random average similar related external
        internal experimental obsolete vintage luxury noisy quiet heavy fragile toxic illegal
        boring funny scary famous secret unusual suspicious unread unpaid stale flaky blocked"""
    ),
    politeness=_phrases(
        """can you | could you | would you | will you | please | i need to | i want to |
        help me | i 'd like to | i would like to | let 's | we need to | i need you to |
        go ahead and | just"""
    ),
    no_commands=_words(
        """what which who whom whose when where why how is are was were am do does did can could
        will would should shall may have has had i we you he she it they my our the a an any
        all there this that these those no not yes"""
    ),
    negated=_phrases(
        """do n't {} | do n't {} | do not {} | never {} | no need to {} | I do n't want to {} |
        let 's not {} | you should n't {} | I did n't ask you to {} | I decided not to {} |
        wait , do n't {} | do n't {} yet | I 'd rather not {} | there 's no reason to {} |
        make sure you do n't {} | we wo n't {} after all | can you not {} |
        I never said to {} | you do n't have to {} | whatever you do , do not {} |
        {} - actually no , forget it | I was going to {} but changed my mind |
        {} , no wait , never mind | try not to {} | avoid {ing} | hold off on {ing} |
        skip {ing} | forget about {ing} | I 'm not {ing} | there 's no point in {ing} |
        never mind {ing} | I 'm not asking you to {} | better not {} | I refuse to {} |
        I ca n't {} | {} ? no , leave it | {object} must not be {done} | nobody should {} |
        I do n't want {object} {done} | I 'm against {ing} | please stop trying to {}"""
    ),
    questions=_phrases(
        """should I {} | should we {} | did you {} | did I {} | why did you {} | how do I {} |
        what happens if I {} | is it a good idea to {} | did I already {} |
        do you think I should {} | would it be rude to {} | who asked you to {} |
        when did I {} | I wonder whether to {} | what does it mean to {} | why would I {} |
        is it too late to {} | am I allowed to {} | were you able to {} | did anyone {} |
        do I really have to {} | what would happen if you {} | was it a mistake to {} |
        remember when I asked you to {} | would you recommend that I {} | is it safe to {} |
        did you already {} | why ca n't I {} | have you tried to {} | have you {ed} |
        have I already {ed} | has anyone {ed} | who {ed} | what if I {ed} | was {object} {done} |
        has {object} been {done} | why was {object} {done} | is {object} {done} yet |
        when was {object} {done} | are you going to {} | do I need to {} | must I {} |
        would {ing} be a problem | is {ing} a good idea | does {ing} cost anything |
        I 'm thinking about {ing} | is it worth {ing} | what 's the point of {ing}"""
    ),
    clauses=_phrases(
        """{} with a {noun} | {} that have a {noun} | {} sorted by {noun} |
        {} without a {noun} | {} and {verb} the {noun} | {} and then {verb} it |
        {} and {verb} them | {} that are {adjective} | {} that were {verbed} |
        {} that I {verbed} | {} {verbed} by the {noun} | {} per {noun} |
        {} if the {noun} is {adjective} | {} whose {noun} is {adjective} |
        {} grouped by {noun} | {} , then {verb} my {noun} | {} and tell me the {noun} |
        {} but only {adjective} ones | {} that someone has {verbed} |
        {} ? and what is the {noun} | {verb} the {noun} and {} |
        {} unless the {noun} is {adjective} | {} that need a {noun} | {} linked to a {noun} |
        if the {noun} is {adjective} , {} | {verb} the {noun} , then {} | {} that are {verbed} |
        {} , and what is their {noun} | {} in the {noun} | {} from the {adjective} {noun}"""
    ),
    lead_ins=_phrases(
        """sorry to bother you | quick question | one more thing | I know you 're busy |
        alright | hope all is well | this might be a silly question |
        I 'm in a bit of a rush | by the way | my {noun} is {adjective} again |
        I 'm waiting for the {noun} | before I forget | so yeah |
        my boss keeps asking about this | I just got back from the {noun} |
        while I have you | I 'm not sure how this works | it 's my first time using this |
        I have a favour to ask | a colleague told me to try you |
        I 've been staring at the {noun} for ages | if you can |
        I could n't figure it out myself | I 'm writing something about the {noun} | oh and |
        I finally {verbed} the {noun} | you were a big help before |
        what a week it has been | Sam wants to know | Alex and I were just talking |
        things are hectic over here | well | I 'm on the train and the signal is bad |
        I keep forgetting to do this | out of curiosity |
        we 're trying to sort the {noun} out | I promised my sister I 'd look into it |
        listen | forgive the typing , I 'm on my phone | whenever you get a chance |
        where was I | I need it for a {noun} I 'm working on | everyone here is confused |
        greetings , friend | how are you doing | long story short |
        I do n't know if you can help | just checking"""
    ),
    handovers=_phrases(", | , | . | . | ! | , so | , but | - | : | . anyway , | , so just"),
    sign_offs=_phrases(
        """, if you do n't mind | . that would be great | , I 'd appreciate it |
        . you 're the best | , when you have a moment | . sorry for the hassle |
        , thanks a lot | . many thanks | if possible | , if that makes sense |
        . I owe you one | , that 's all | for me"""
    ),
    fillers=_words(
        "the a an is are was were that which of any there do does have has been can could you"
    ),
    particles=_words("up down in out on off back over away"),
    hesitations=("um", "uh", "er", "hmm", "erm"),
)
_OTHERS = {
    "de": (
        "und | und dann | , danach",
        """an/ein:aus auf:zu hoch/rauf:runter öffne:schließe öffnen:schließen mehr:weniger
        lauter:leiser heller:dunkler wärmer:kälter starte:stoppe
        einschalten/anschalten:ausschalten erhöhe:senke/verringere aktiviere:deaktiviere
        vor:nach über:unter größte:kleinste""",
    ),
    "es": (
        "y | y luego | , después",
        """enciende/prende:apaga abre:cierra sube:baja más:menos activa:desactiva antes:después
        añade/agrega:elimina/borra inicia:detén mayor:menor""",
    ),
    "fr": (
        "et | et ensuite | , puis",
        """allume:éteins ouvre:ferme monte/augmente:baisse/diminue plus:moins active:désactive
        avant:après ajoute:supprime démarre:arrête""",
    ),
    "it": (
        "e | e poi",
        "accendi:spegni apri:chiudi alza:abbassa più:meno attiva:disattiva prima:dopo",
    ),
    "nl": ("en | en daarna", "aan:uit open:dicht/sluit hoger:lager meer:minder harder:zachter"),
    "pt": (
        "e | e depois",
        "liga/acende:desliga/apaga abre:fecha aumenta:diminui mais:menos antes:depois",
    ),
}
_BY_LANGUAGE = {"en": _ENGLISH} | {
    lang: Wordings(joiners=_phrases(joiners), opposites=_opposites(opposites))
    for lang, (joiners, opposites) in _OTHERS.items()
}

_UNITS = _words(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen"""
)
_TENS = _words("twenty thirty forty fifty sixty seventy eighty ninety")
_PASTS = {"make": "made", "set": "set", "split": "split", "undo": "undone", "send": "sent"}
_PASTS |= {"buy": "bought", "sell": "sold", "pay": "paid", "draw": "drawn", "hide": "hidden"}
_PASTS |= {"put": "put", "find": "found", "get": "got", "give": "given", "tell": "told"}


def wordings(lang: str) -> Wordings:
    return _BY_LANGUAGE.get(lang, Wordings())


def english_past(verb: str) -> str:
    return _PASTS.get(verb) or _stem(re.sub("(?<=[^aeo])y$", "i", verb)) + "ed"


def english_gerund(verb: str) -> str:
    return _stem(verb) + "ing"


def _stem(verb: str) -> str:
    doubles = re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]|cancel", verb)
    return verb + verb[-1] if doubles else verb.removesuffix("e")


def english_number(number: int) -> str:
    """A whole number below 1,000, in words."""
    if number < 20:
        return _UNITS[number]
    whole, rest = divmod(number, 100 if number >= 100 else 10)
    first = f"{_UNITS[whole]} hundred" if number >= 100 else _TENS[whole - 2]
    return f"{first}{' and' * (number >= 100)} {english_number(rest)}" if rest else first
