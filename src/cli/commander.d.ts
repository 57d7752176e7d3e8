// Gives commander the types that infer each command's flags from their declarations. It changes nothing at run time.
declare module 'commander' {
  export * from '@commander-js/extra-typings';
}
