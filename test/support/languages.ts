// For each language: a long function `loadLease` that starts with OPENING and ends with RESULT.
const steps = (line: string) =>
  Array.from({ length: 30 }, (_, index) => `${line.replace('N', String(index))}\n`).join('');

export const LONG_FUNCTIONS = {
  ts: `export const loadLease = (id: string) => {\n  OPENING;\n${steps('  step(N);')}  return RESULT;\n};\n`,
  js: `exports.loadLease = function (id) {\n  OPENING;\n${steps('  step(N);')}  return RESULT;\n};\n`,
  py: `class Store:\n    def loadLease(self):\n        OPENING\n        sql = """\nSELECT 1\n"""\n${steps('        step(N)')}        return RESULT\n`,
  go: `package a\n\nfunc (s *Store) loadLease(id string) *Lease {\n\tOPENING()\n${steps('\tstep(N)')}\treturn RESULT\n}\n`,
  rs: `impl Store {\n    pub fn loadLease(&self) -> Lease {\n        OPENING;\n${steps('        step(N);')}        RESULT\n    }\n}\n`,
  java: `class Store {\n  Lease loadLease(\n      String id) {\n    OPENING();\n${steps('    step(N);')}    return RESULT;\n  }\n}\n`,
  c: `static struct lease *\nloadLease(int id)\n{\n\tOPENING;\nretry:\n${steps('\tstep(N);')}\treturn RESULT;\n}\n`,
  cc: `template <typename T>\nconst Lease& Store<T>::loadLease(int id) const\n{\n  OPENING;\n${steps('  step(N);')}  return RESULT;\n}\n`,
  cs: `class Store\n{\n    Task<(int A, string B)> loadLease(int id)\n    {\n        OPENING();\n${steps('        step(N);')}        return RESULT;\n    }\n}\n`,
  php: `<?php\nclass Store\n{\n    public function loadLease()\n    {\n        OPENING();\n        $sql = <<<SQL\nSELECT 1\nSQL;\n${steps('        step(N);')}        return RESULT;\n    }\n}\n`,
  rb: `class Store\n  def self.loadLease(id)\n    OPENING\n    sql = <<SQL\nSELECT 1\nSQL\n${steps('    step(N)')}    RESULT\n  end\nend\n`,
  kt: `suspend fun <T> Store<T>.loadLease(id: String): Lease {\n    OPENING()\n    val sql = """\nSELECT 1\n"""\n${steps('    step(N)')}    return RESULT\n}\n`,
  // This language has no grammar here, so indentation decides.
  swift: `func loadLease(id: String) -> Lease {\n    OPENING()\n${steps('    step(N)')}    return RESULT\n}\n`,
};
