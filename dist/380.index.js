export const id=380,ids=[380],modules={37380:((s,d,_)=>{_.d(d,{Redis:()=>o.Redis});var o=_(67796)})};
