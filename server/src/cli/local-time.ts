/** As `2027-01-02 15:04`, in the user's time zone. Swedish is the locale that writes it so. */
export const localTime = (iso: string) =>
  new Date(iso).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
