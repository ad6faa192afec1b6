export const isUnmet = ({ state }: { state: string }) => state !== 'met' && state !== 'waived';
