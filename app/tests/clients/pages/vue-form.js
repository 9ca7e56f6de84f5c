// A form tool that answers with Vue's state, so it shows which filled values v-model noticed.

import { createApp } from "vue";

createApp({
  data: () => ({ order: { note: "", size: "small", gift: false, extras: [] } }),
  template: `
    <form toolname="order" tooldescription="Places an order" toolautosubmit
        @submit.prevent="$event.respondWith(order)">
      <input name="note" v-model="order.note">
      <select name="size" v-model="order.size"><option>small</option><option>large</option></select>
      <input name="gift" type="checkbox" v-model="order.gift">
      <input v-for="extra in ['card', 'ribbon']" name="extras" type="checkbox" :value="extra"
          v-model="order.extras">
      <button>Order</button>
    </form>`,
}).mount("main");
