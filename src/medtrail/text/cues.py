"""Words that signal an event, and what ward shorthand stands for."""

_CUES = {
    "stop": """stop stops stopped stopping discontinue discontinues discontinued discontinuing discontinuation d/c dc
        d/c'd d/cd d/ced d/c'ed dc'd dcd dced dc'ed d/c'ing d/cing quit quits quitting cease ceased ceasing cessation
        off withdrawn withdrew withdraw withdrawal terminated abandoned weaned deprescribed deprescribe cancelled
        canceled""",
    "hold": """hold holds held holding withheld withhold withholding pause paused suspend suspended suspension
        interrupted interruption omit omitted skip""",
    "finish": "complete completed completing completion finish finished finishing course cycles courses",
    "switch": """switch switched switching change changed changing replace replaced replacing substituted transition
        transitioned converted convert swapped swap instead shifted narrowed escalated deescalated""",
    "past": "previously previous formerly prior past tried failed s/p ago initially earlier",
    "start": """start starts started starting begin begins began begun beginning initiate initiated initiating
        initiation commence commenced commencing add added adding addition prescribe prescribed prescription
        introduced instituted placed try trial""",
    "restart": "restart restarted restarting resume resumed resuming reintroduced reinitiated recommenced rechallenged",
    "continue": """continue continues continued continuing cont take takes taking remains remain refill refilled
        maintained using uses currently""",
    "dose_change": """increase increased increasing decrease decreased decreasing reduce reduced titrate titrated
        taper tapered tapering wean lowered raised""",
    "give": """give gave given receive received receiving administered administration injected infused infiltrated
        treated""",
    "consider": """consider considered considering recommend recommended suggest suggested advise advised discussed
        offered may might could would if""",
    "negation": """no not never denies denied deny avoid avoided declined declines refused refuses without negative
        didn't doesn't hasn't isn't wasn't won't""",
    "cause": "because due secondary 2/2 d/t caused causing owing induced since despite",
    "relative": """mother father sister brother wife husband son daughter mom mum dad partner friend aunt uncle
        grandmother grandfather""",
}
CUES = ("", *_CUES)
CUE_OF = {word: cue for cue, words in _CUES.items() for word in words.split()}
ENDING_WORDS = frozenset(word for word, cue in CUE_OF.items() if cue in ("stop", "hold", "switch"))

SHORTHAND = {
    **dict.fromkeys("d/c dc".split(), "discontinue"),
    **dict.fromkeys("d/c'd d/cd d/ced d/c'ed dc'd dcd dced dc'ed d/c'ing d/cing".split(), "discontinued"),
    **dict.fromkeys(("2/2", "d/t"), "because"),
    **dict.fromkeys(("n/v", "n/v/d"), "nausea"),
    "gib": "bleeding",
    "sob": "breathless",
    "adr": "reaction",
    "rxn": "reaction",
    "s/p": "after",
    "h/o": "history",
    "hx": "history",
    "w/o": "without",
    "c/o": "complains",
    "d/w": "discussed",
    "f/u": "follow",
    "cont": "continue",
    "pt": "patient",
    "rx": "prescription",
    "tx": "treatment",
    "sx": "symptoms",
    "dx": "diagnosis",
    "abx": "antibiotics",
    "meds": "medications",
    "incr": "increase",
    "decr": "decrease",
    "prev": "previously",
    "rec": "recommend",
    "npo": "fasting",
    "nbm": "fasting",
    "wks": "weeks",
    "yrs": "years",
}
