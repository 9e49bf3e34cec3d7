"""The label scheme: kinds, events, reasons, and how they fold into statuses and categories."""

KINDS = ("drug", "supplement", "class", "unnamed")

STATUS_OF = {
    "start": "started",
    "restart": "started",
    "continue": "continuing",
    "increase": "continuing",
    "decrease": "continuing",
    "stop": "discontinued",
    "hold": "discontinued",
    "past": "discontinued",
    "given": "unclassified",
    "considered": "unclassified",
    "not_taken": "unclassified",
    "allergy": "unclassified",
    "other": "unclassified",
}
EVENTS = tuple(STATUS_OF)
STATUSES = tuple(dict.fromkeys(STATUS_OF.values()))
ENDINGS = frozenset(event for event, status in STATUS_OF.items() if status == "discontinued")

# In order of precedence: a note that gives several reasons is labelled with the first.
CATEGORY_OF = {
    "adverse_event": "Adverse_Event",
    "contraindication": "Adverse_Event",
    "ineffective": "Drug_Modification",
    "procedure": "Drug_Modification",
    "access": "Non_Medical",
    "patient_choice": "Non_Medical",
    "completed": "Non_Medical",
    "switch": "Drug_Modification",
    "unknown": "Unknown",
}
REASONS = tuple(CATEGORY_OF)
CATEGORIES = tuple(dict.fromkeys(CATEGORY_OF.values()))
