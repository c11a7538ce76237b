/** The calls that do not pass, and why that is no fault of a request. `where` is the example and the operation. */
export const KNOWN_FAULTS = [
  {
    why: 'Prism throws on an omitted header that is a list, and on lists and tables in a path or a delimited query',
    where: /parameters-style\.json (headers|paths|query)_|circular-paths\.json PUT/,
    says: /"type":"TypeError"|only applicable to array parameter/,
  },
  {
    why: 'Prism does not read lists and tables in a multipart body',
    where: /parameters-style\.json form_?[dD]ata|file-uploads\.json PUT/,
    says: /must be (array|object)|only applicable to array parameter|Reserved characters used/,
  },
  {
    why: 'the value fits several branches of a oneOf, which Yith leaves to the API',
    where: /discriminators|polymorphism|readme-legacy\.json createDoc|schema-deprecated/,
    says: /must match exactly one schema in oneOf|registration must have required/,
  },
  {
    why: 'no value fits the schema, or the style has no form for it, so nothing was sent',
    where:
      /circular-request-bodies\.json directCircular|circular-paths\.json PUT|quirks_\w*[iI]ncompatible|schema-additional-properties/,
    says: /is missing: it must be|a table within a table|unknown field/,
  },
];
