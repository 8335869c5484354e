export const UNBUILT = true;
