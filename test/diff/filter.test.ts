import { describe, expect, test } from 'vitest';
import { createFilter } from '../../src/diff/filter.js';

describe('the filter', () => {
  const filter = createFilter({ exclude: ['secret/**'], include: ['vendor/ours/**', 'secret/a.ts'] }, new Set());

  test.each([
    'web/pnpm-lock.yaml',
    'Cargo.lock',
    'go.sum',
    'packages/ui/dist/a.js',
    'build/index.js',
    'target/debug/a.d',
    'a.min.css',
    'a.js.map',
    'vendor/a.go',
    'src/node_modules/a.js',
    'secret/a.ts',
    'api/order_grpc.pb.go',
    'api/order_pb2.pyi',
    'web/order_pb.d.ts',
    'api/zz_generated.deepcopy.go',
    'lib/order.g.dart',
    'Forms/Main.Designer.cs',
  ])('skips %s', (path) => {
    expect(filter(path)).toBeTruthy();
  });

  test.each([
    'src/build/plan.ts',
    'build/release.sh',
    'src/dist/normal.py',
    'app/vendor/invoice.rb',
    'src/lock.ts',
    'maps/world.map',
    'test/a.test.ts',
    'vendor/ours/a.go',
    'api/pb.go',
    'api/order.proto',
    'Forms/Designer.cs',
    'src/generated.ts',
  ])('keeps %s', (path) => {
    expect(filter(path)).toBeUndefined();
  });
});
