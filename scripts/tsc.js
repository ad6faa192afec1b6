// TypeScript 7 compiles and checks in a tenth of the time. ESLint, Next and gql.tada still need the API of 6, which
// therefore keeps the names `typescript` and `tsc`.
import '../node_modules/typescript-native/lib/tsc.js';
