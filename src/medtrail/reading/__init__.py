"""Input: tables, documents, FHIR resources and queries in; notes and labelled notes out."""
