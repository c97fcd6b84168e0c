// The CPU model as the student of the archives in KORCOREF_TEACHERS, a comma-separated list.
// This is "fast-coref w/ KD" in Table 2 of Park 2023, and cpu.jsonnet is the plain "fast-coref".
(import 'cpu.jsonnet') {
  dataset_reader+: { teachers: std.split(std.extVar('KORCOREF_TEACHERS'), ',') },
}
