export enum Greeting {
  Plain = 'hello',
}
