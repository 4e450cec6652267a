'use strict';

// Whether the page's form has changes that are not saved.
let edited = false;

function addEditor(area) {
  const editor = CodeMirror.fromTextArea(area, {
    mode: area.dataset.mode || null,
    lineNumbers: area.dataset.mode.includes('sql'),
    lineWrapping: true,
    readOnly: area.matches(':disabled'),
    screenReaderLabel: area.labels[0].textContent,
    extraKeys: {Tab: false, 'Shift-Tab': false},
  });
  editor.getWrapperElement().dataset.column = area.id;
  editor.refresh();
  editor.on('change', () => {
    editor.save();
    edited = true;
  });
}

htmx.onLoad(part => {
  part.querySelectorAll('textarea[data-mode]').forEach(addEditor);
  part.querySelectorAll('.log').forEach(log => (log.scrollTop = log.scrollHeight));
  document.querySelector('dialog:not([open])')?.showModal();
});

document.addEventListener('close', event => event.target.remove(), true);

document.addEventListener('click', event => event.target.closest('[data-close]')?.closest('dialog').close());

document.addEventListener('input', event => {
  const field = event.target;
  edited ||= field.name?.startsWith('row.');
  if (field.dataset.ticks) {
    document.getElementsByName(field.dataset.ticks).forEach(box => (box.checked = field.checked));
  }
});

// Forms without an action are sent by their buttons.
document.addEventListener('submit', event => {
  if (!event.target.hasAttribute('action')) {
    event.preventDefault();
    event.target.querySelector('#confirm')?.click();
  }
});

document.addEventListener('htmx:confirm', event => {
  const source = event.detail.elt;
  if (source.matches('button[hx-post]') && source.form?.reportValidity() === false) {
    event.preventDefault();
  }
});

document.addEventListener('htmx:beforeSwap', event => {
  // A part that refreshes itself keeps what it has, and asks again.
  if (event.detail.xhr.status >= 400 && event.detail.requestConfig.elt.matches('#refresher, #search')) {
    event.detail.shouldSwap = false;
  }
});

document.addEventListener('htmx:beforeOnLoad', event => {
  const {elt, xhr} = event.detail;
  if (elt.matches('#confirm[hx-include]') && xhr.getResponseHeader('HX-Redirect')) {
    edited = false;
  }
  document.getElementById('offline').hidden = true;
});

document.addEventListener('htmx:afterSettle', event => {
  if (event.target.id === 'outcome') {
    (document.querySelector('.errors:not(:empty)') ?? event.target.firstElementChild)?.scrollIntoView({block: 'nearest'});
  }
});

document.addEventListener('htmx:sendError', () => (document.getElementById('offline').hidden = false));

window.addEventListener('beforeunload', event => edited && event.preventDefault());
