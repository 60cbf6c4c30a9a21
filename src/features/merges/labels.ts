/** The only words of a merged definition that are not the author's: two parameter names and two labels. */
export interface Labels {
  readonly kind: string;
  readonly value: string;
  readonly required: string;
  readonly only: string;
}

const ENGLISH: Labels = { kind: 'kind', value: 'value', required: 'Required for', only: 'Only for' };

const LABELS: Readonly<Record<string, Labels>> = {
  es: { kind: 'tipo', value: 'valor', required: 'Obligatorio con', only: 'Solo con' },
  pt: { kind: 'tipo', value: 'valor', required: 'Obrigatório com', only: 'Apenas com' },
  fr: { kind: 'type', value: 'valeur', required: 'Obligatoire avec', only: 'Seulement avec' },
  de: { kind: 'art', value: 'wert', required: 'Erforderlich bei', only: 'Nur bei' },
  zh: { ...ENGLISH, required: '必填:', only: '仅用于:' },
  ja: { ...ENGLISH, required: '必須:', only: '対象:' },
  ko: { ...ENGLISH, required: '필수:', only: '적용 대상:' },
};

export function labelsFor(language: string): Labels {
  return LABELS[language] ?? ENGLISH;
}
